package dev.dewpoint.core.intake;

import dev.dewpoint.snapshot.Offsets;

/**
 * Neighbouring records of one partition that have one Kafka timestamp.
 *
 * @param rank orders partitions whose records have the same timestamp
 * @param fromOffset how far the partition had been applied before
 * @param position how far all partitions together had
 */
record Run(Offsets.Partition partition, long rank, long stamp, long fromOffset, long position) {
    static final Run OF_FILE = new Run(new Offsets.Partition("", 0), 0, 0, 0, 0);

    static long rankOf(Offsets.Partition partition) {
        return (long) partition.topic().hashCode() << 32 | partition.number();
    }

    long positionOf(long offset) {
        return position + offset - fromOffset;
    }
}
