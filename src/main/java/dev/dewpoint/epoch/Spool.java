package dev.dewpoint.epoch;

import dev.dewpoint.io.Fragments;
import dev.dewpoint.store.Log;
import dev.dewpoint.store.Store;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps batches of events in the store from their arrival until a checkpoint covers them. For the host's thread. */
final class Spool {
    private static final String PARTITIONS = "spool/partitions";

    private final Store store;
    private final List<Log> logs = new ArrayList<>();
    private final LongArrayList offsets = new LongArrayList();
    private final BitSet backlogged = new BitSet();

    /**
     * What the spool holds.
     *
     * @param offsets per input partition, the offset after its last whole batch
     * @param backlog whether more input is known to be on its way
     */
    record Watermark(long[] offsets, boolean backlog, long arrivalNanos) {
        boolean covers(long[] cut) {
            return cut.length <= offsets.length
                    && IntStream.range(0, cut.length).allMatch(at -> offsets[at] >= cut[at]);
        }
    }

    Spool(Store store, int partitions) {
        this.store = store;
        extend(Math.max(partitions, (int) store.getNumber(PARTITIONS)));
    }

    static Log log(Store store, int partition) {
        return new Log(store, "spool/" + partition);
    }

    Watermark watermark() {
        return new Watermark(offsets.toLongArray(), !backlogged.isEmpty(), System.nanoTime());
    }

    void add(Message.Events events) {
        int partition = events.partition();
        extend(partition + 1);
        // A broker forgets the offsets of a group that has been idle for long, and the input is then read again.
        if (events.nextOffset() > offsets.getLong(partition)) {
            logs.get(partition).appendPiece(events.piece());
            if (Fragments.isLast(events.piece())) {
                offsets.set(partition, events.nextOffset());
                store.putNumber(offsetKey(partition), events.nextOffset());
                store.putNumber(PARTITIONS, logs.size());
                backlogged.set(partition, events.backlog());
            }
        }
    }

    private void extend(int partitions) {
        for (int partition = logs.size(); partition < partitions; partition++) {
            logs.add(log(store, partition));
            offsets.add(store.getNumber(offsetKey(partition)));
        }
    }

    private static String offsetKey(int partition) {
        return "spool/" + partition + "/offset";
    }
}
