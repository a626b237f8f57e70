package dev.dewpoint.epoch;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.store.Log;
import dev.dewpoint.store.Store;
import dev.dewpoint.store.Table;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** How far each input partition has been applied. Reads the {@link Spool}, from the worker's thread. */
final class Inputs extends Table {
    private final Store store;
    private final SortedMap<Offsets.Partition, Reader> readers = new TreeMap<>();
    private final SortedMap<Offsets.Partition, Long> offsets = new TreeMap<>();
    private Figures counts = new Figures();
    private long oldestMillis;

    private record Reader(Log log, Log.Cursor cursor) {}

    Inputs(Store store) {
        this.store = store;
    }

    Offsets offsets() {
        return new Offsets(new TreeMap<>(offsets));
    }

    /** The events and rejections so far. */
    Figures counts() {
        return counts;
    }

    /** The earliest timestamp that a batch has begun with since the last call, or 0. */
    long takeOldestMillis() {
        long oldest = oldestMillis;
        oldestMillis = 0;
        return oldest;
    }

    /**
     * Applies whole batches until each partition has reached {@code cut}. All shards have batches with the same ends and
     * take them in the same order, so the two ends of an edge always agree.
     */
    void apply(Offsets cut, Consumer<byte[]> sink) {
        cut.next().forEach((partition, end) -> {
            Reader reader = readers.computeIfAbsent(partition, unused -> reader(partition, 0));
            while (offsets.computeIfAbsent(partition, unused -> 0L) < end) {
                ByteReader batch = new ByteReader(reader.cursor().next());
                offsets.put(partition, batch.unsigned());
                long millis = batch.unsigned();
                oldestMillis = oldestMillis == 0 ? millis : Math.min(oldestMillis, millis);
                counts.add(batch);
                sink.accept(batch.bytes());
            }
        });
        changed(0);
    }

    /** To be called once every shard has a checkpoint of this position. */
    void dropApplied() {
        readers.values()
                .forEach(reader -> reader.log().dropBefore(reader.cursor().position()));
    }

    private Reader reader(Offsets.Partition partition, long position) {
        Log log = Spool.log(store, partition);
        return new Reader(log, log.from(position));
    }

    @Override
    protected int keyCount() {
        return 1;
    }

    @Override
    protected long liveBytes() {
        return 0;
    }

    @Override
    protected void writeEntry(int key, ByteWriter out) {
        counts.write(offsets().write(out));
        readers.values().forEach(reader -> out.unsigned(reader.cursor().position()));
    }

    @Override
    protected void readEntry(int key, ByteReader in) {
        offsets.putAll(Offsets.read(in).next());
        counts = new Figures();
        counts.add(in);
        offsets.keySet().forEach(partition -> readers.put(partition, reader(partition, in.unsigned())));
    }
}
