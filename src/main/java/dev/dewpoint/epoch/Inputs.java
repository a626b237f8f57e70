package dev.dewpoint.epoch;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.store.Log;
import dev.dewpoint.store.Store;
import dev.dewpoint.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** How far each input partition has been applied. Reads the {@link Spool}, from the worker's thread. */
final class Inputs extends Table {
    private final Store store;
    private final List<Input> inputs = new ArrayList<>();

    private static final class Input {
        final Log log;
        Log.Cursor cursor;
        long offset;
        long rejected;

        Input(Log log) {
            this.log = log;
            cursor = log.from(0);
        }
    }

    Inputs(Store store) {
        this.store = store;
    }

    long[] offsets() {
        return inputs.stream().mapToLong(input -> input.offset).toArray();
    }

    long rejected() {
        return inputs.stream().mapToLong(input -> input.rejected).sum();
    }

    /**
     * Applies whole batches until each partition has reached {@code cut}. All shards have batches with the same ends and
     * take them in the same order, so the two ends of an edge always agree.
     */
    void apply(long[] cut, Consumer<byte[]> sink) {
        for (int partition = 0; partition < cut.length; partition++) {
            Input input = input(partition);
            while (input.offset < cut[partition]) {
                ByteReader batch = new ByteReader(input.cursor.next());
                input.offset = batch.unsigned();
                input.rejected += batch.unsigned();
                sink.accept(batch.bytes());
                changed(partition);
            }
        }
    }

    /** To be called once every shard has a checkpoint of this position. */
    void dropApplied() {
        inputs.forEach(input -> input.log.dropBefore(input.cursor.position()));
    }

    private Input input(int partition) {
        while (inputs.size() <= partition) {
            inputs.add(new Input(Spool.log(store, inputs.size())));
        }
        return inputs.get(partition);
    }

    @Override
    protected int keyCount() {
        return inputs.size();
    }

    @Override
    protected long liveBytes() {
        return 0;
    }

    @Override
    protected void writeEntry(int partition, ByteWriter out) {
        Input input = inputs.get(partition);
        out.unsigned(input.cursor.position()).unsigned(input.offset).unsigned(input.rejected);
    }

    @Override
    protected void readEntry(int partition, ByteReader in) {
        Input input = input(partition);
        input.cursor = input.log.from(in.unsigned());
        input.offset = in.unsigned();
        input.rejected = in.unsigned();
    }
}
