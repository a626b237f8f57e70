package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.snapshot.Addition;
import dev.dewpoint.snapshot.Offsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives the input its one order: each partition in the order of its offsets, and among their next records always the one
 * with the earliest Kafka timestamp. The service and {@code export} both read through this.
 */
public final class Merger {
    private final Function<Offsets.Partition, byte[]> batches;
    private final SortedMap<Offsets.Partition, Head> heads = new TreeMap<>();

    /** For each vocabulary, how far records were read under it. */
    private final Map<Vocabulary, SortedMap<Offsets.Partition, Long>> readUnder = new LinkedHashMap<>();

    private long position;
    private long oldestStamp;

    /** Where one partition stands. */
    private static final class Head {
        final Offsets.Partition partition;
        final long rank;
        long offset;

        /** Null between two batches. */
        @Nullable
        Batch batch;

        Head(Offsets.Partition partition) {
            this.partition = partition;
            rank = Run.rankOf(partition);
        }
    }

    /** {@code batches} gives the next one of a partition. */
    public Merger(Function<Offsets.Partition, byte[]> batches) {
        this.batches = batches;
    }

    public Offsets offsets() {
        SortedMap<Offsets.Partition, Long> offsets = new TreeMap<>();
        heads.forEach((partition, head) -> offsets.put(partition, head.offset));
        return new Offsets(offsets);
    }

    /** Whether the last batch that it took of this partition is still needed. */
    public boolean isWithinBatch(Offsets.Partition partition) {
        return head(partition).batch != null;
    }

    /** The earliest timestamp of a record that was applied since the last call, or 0. */
    public long takeOldestStamp() {
        long oldest = Math.max(0, oldestStamp);
        oldestStamp = 0;
        return oldest;
    }

    /** What {@code config} has that some records were read without. */
    public List<Addition> additions(Config config) {
        return readUnder.entrySet().stream()
                .map(entry -> entry.getKey().additionIn(config, new Offsets(new TreeMap<>(entry.getValue()))))
                .filter(addition -> !addition.isEmpty())
                .toList();
    }

    /** Returns how many offsets it has come on. */
    public long apply(Cut cut, Intake intake) {
        long before = position;
        PriorityQueue<Head> queue =
                new PriorityQueue<>(Comparator.<Head>comparingLong(head -> requireNonNull(head.batch).stamp)
                        .thenComparingLong(head -> head.rank));
        boolean open = cut.unfinished().stream().allMatch(cut.available().next()::containsKey);
        for (Offsets.Partition partition : cut.available().next().keySet()) {
            open &= enqueue(head(partition), cut, queue);
        }
        for (long start = position; open && !queue.isEmpty() && position - start < cut.records(); ) {
            Head head = queue.remove();
            Batch batch = requireNonNull(head.batch);
            long end = batch.lastOffset + 1;
            if (end > head.offset) {
                oldestStamp = oldestStamp == 0 ? batch.stamp : Math.min(oldestStamp, batch.stamp);
            }
            intake.apply(new Run(head.partition, head.rank, batch.stamp, head.offset, position), batch);
            moveTo(head, end, batch);
            open = enqueue(head, cut, queue);
        }
        return position - before;
    }

    public void write(ByteWriter out) {
        out.unsigned(readUnder.size());
        readUnder.forEach((vocabulary, until) -> new Offsets(until).write(vocabulary.write(out)));
    }

    /** Reads what {@link #write} wrote. */
    public void read(ByteReader in) {
        readUnder.clear();
        for (int left = in.index(); left > 0; left--) {
            readUnder.put(Vocabulary.read(in), new TreeMap<>(Offsets.read(in).next()));
        }
    }

    /** Goes on from {@code offsets}. The next batch of each partition may begin before them. */
    public void resume(Offsets offsets) {
        offsets.next().forEach((partition, offset) -> head(partition).offset = offset);
        position = offsets.sum();
    }

    /** Returns false where the partition has run dry although it has more. */
    private boolean enqueue(Head head, Cut cut, PriorityQueue<Head> queue) {
        while (head.batch == null || !head.batch.hasRun()) {
            if (head.batch != null) {
                moveTo(head, head.batch.nextOffset, head.batch);
                head.batch = null;
            }
            if (head.offset >= cut.available().of(head.partition)) {
                return !cut.unfinished().contains(head.partition);
            }
            head.batch = new Batch(batches.apply(head.partition));
        }
        queue.add(head);
        return true;
    }

    private void moveTo(Head head, long offset, Batch batch) {
        if (offset > head.offset) {
            position += offset - head.offset;
            head.offset = offset;
            if (!batch.vocabulary.equals(Vocabulary.UNKNOWN)) {
                readUnder
                        .computeIfAbsent(batch.vocabulary, unused -> new TreeMap<>())
                        .put(head.partition, offset);
            }
        }
    }

    private Head head(Offsets.Partition partition) {
        return heads.computeIfAbsent(partition, Head::new);
    }
}
