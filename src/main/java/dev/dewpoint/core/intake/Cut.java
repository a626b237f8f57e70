package dev.dewpoint.core.intake;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.snapshot.Offsets;
import java.util.Set;
import java.util.TreeSet;

/**
 * How much input one round may take. Every shard that merges its batches under the same cut stops at the same record.
 *
 * @param available per partition, the end of the last batch to read
 * @param unfinished partitions that have more beyond that, which may well come before what the others have
 * @param records about how many to take at most
 */
public record Cut(Offsets available, Set<Offsets.Partition> unfinished, long records) {
    /** Whether there is anything to take after {@code applied}. */
    public boolean admitsMore(Offsets applied) {
        return !applied.covers(available)
                && unfinished.stream().allMatch(partition -> applied.of(partition) < available.of(partition));
    }

    public void write(ByteWriter out) {
        available.write(out).unsigned(records).unsigned(unfinished.size());
        unfinished.forEach(partition -> partition.write(out));
    }

    public static Cut read(ByteReader in) {
        Offsets available = Offsets.read(in);
        long records = in.unsigned();
        Set<Offsets.Partition> unfinished = new TreeSet<>();
        for (int left = in.index(); left > 0; left--) {
            unfinished.add(Offsets.Partition.read(in));
        }
        return new Cut(available, unfinished, records);
    }
}
