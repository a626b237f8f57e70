package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.core.store.Log;
import dev.dewpoint.core.store.Store;
import dev.dewpoint.snapshot.Offsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Keeps batches of events in the store from their arrival until a checkpoint covers them. For the host's thread. */
final class Spool {
    private static final String STATE = "spool/state";

    private final Store store;
    private final Map<Offsets.Partition, Log> logs = new HashMap<>();
    private final SortedMap<Offsets.Partition, Long> offsets = new TreeMap<>();
    private final Set<Offsets.Partition> backlogged = new HashSet<>();
    private long nextPosition;
    private int revision;

    /**
     * What the spool holds.
     *
     * @param offsets after the last whole batch
     * @param backlogged the partitions of which more is known to be on its way
     * @param revision the highest of any schema that this shard, or a batch for it, has had
     */
    record Stock(Offsets offsets, Set<Offsets.Partition> backlogged, int revision, long arrivalNanos) {
        boolean backlog() {
            return !backlogged.isEmpty();
        }
    }

    Spool(Store store, int ownRevision) {
        this.store = store;
        byte[] state = store.get(STATE);
        if (state != null) {
            ByteReader in = new ByteReader(state);
            offsets.putAll(Offsets.read(in).next());
            nextPosition = in.unsigned();
            revision = in.index();
        }
        revision = Math.max(revision, ownRevision);
        save();
    }

    static Log log(Store store, Offsets.Partition partition) {
        return new Log(store, "spool/" + partition.topic() + "/" + partition.number());
    }

    Stock stock() {
        return new Stock(new Offsets(new TreeMap<>(offsets)), Set.copyOf(backlogged), revision, System.nanoTime());
    }

    /** A broker forgets the offsets of a group that has been idle for long, and its topics are then read again. */
    boolean isNew(long position, Offsets.Partition partition, long offset) {
        return position >= nextPosition && offset >= offsets.getOrDefault(partition, 0L);
    }

    void add(long position, Message.Events events) {
        Message.Stretch stretch = events.stretch();
        Offsets.Partition partition = stretch.partition();
        if (position >= nextPosition && !stretch.backlog() && Fragments.isLast(events.piece())) {
            backlogged.remove(partition);
        }
        if (!isNew(position, partition, stretch.nextOffset() - 1)) {
            return;
        }
        nextPosition = position + 1;
        revision = Math.max(revision, stretch.revision());
        logs.computeIfAbsent(partition, unused -> log(store, partition)).appendPiece(events.piece());
        if (Fragments.isLast(events.piece())) {
            offsets.put(partition, stretch.nextOffset());
            if (stretch.backlog()) {
                backlogged.add(partition);
            }
        }
        save();
    }

    private void save() {
        store.put(
                STATE,
                new Offsets(offsets)
                        .write(new ByteWriter())
                        .unsigned(nextPosition)
                        .unsigned(revision)
                        .take());
    }
}
