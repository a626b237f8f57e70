package dev.dewpoint.kafka;

import dev.dewpoint.snapshot.Offsets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** What compaction may have taken from a reader of one input partition. */
record Compaction(Cluster cluster, Offsets.Partition partition, TopicSettings settings) {
    /**
     * A reader at work is this far behind now and then, whatever the topic's settings. A broker needs two passes to
     * drop a tombstone, and by default rests for longer than this between them.
     */
    static final long LEAST_MILLIS = 10_000;

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    static Map<String, TopicSettings> compactedInputs(Cluster cluster) {
        Map<String, TopicSettings> found = TopicSettings.of(cluster, cluster.inputTopics());
        found.values().removeIf(settings -> !settings.compacts());
        return found;
    }

    /** Says so if a tombstone that was written after {@code sinceMillis} may be gone by now. */
    static @Nullable String missedDeletes(String topic, TopicSettings settings, long sinceMillis, boolean atWork) {
        long behind = System.currentTimeMillis() - sinceMillis;
        return behind <= Math.max(settings.tombstoneMillis(), atWork ? LEAST_MILLIS : 0)
                ? null
                : "the topic " + topic + " is compacted, and its reader was away or behind for longer than its "
                        + settings.show(TopicConfig.DELETE_RETENTION_MS_CONFIG)
                        + ", so deletes may have been removed unread, and the graph would keep what they deleted";
    }

    /** Whether some offset has no record. A transaction's marker looks the same as a record that was removed. */
    boolean hasGaps(long from, long to) {
        return scan(from, to, record -> {}) < to - from;
    }

    /**
     * Whether a record from {@code from} up to {@code until} may have given way to a later one, before {@code end}. It
     * has not where nothing later is missing, and each later key still has its earlier record.
     */
    boolean mayHaveReplaced(long from, long until, long end) {
        Set<ByteBuffer> laterKeys = new HashSet<>();
        boolean[] tooYoung = {false};
        long later = scan(until, end, record -> {
            if (record.offset() == until && settings.compactionLagMillis() > 0) {
                // Compaction stops short of the segment that has such a record.
                tooYoung[0] = System.currentTimeMillis() - record.timestamp() < settings.compactionLagMillis();
            }
            laterKeys.add(keyOf(record));
        });
        if (tooYoung[0]) {
            return false;
        }
        long earlier = scan(from, until, record -> laterKeys.remove(keyOf(record)));
        return earlier < until - from && (later < end - until || !laterKeys.isEmpty());
    }

    private static ByteBuffer keyOf(ConsumerRecord<byte[], byte[]> record) {
        return ByteBuffer.wrap(record.key() == null ? new byte[0] : record.key());
    }

    /** Returns how many records there were. */
    private long scan(long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
        long[] count = {0};
        TopicScan.read(cluster, at(from), at(to), PATIENCE, records -> {
            records.forEach(sink);
            count[0] += records.size();
        });
        return count[0];
    }

    private Offsets at(long offset) {
        return new Offsets(new TreeMap<>(Map.of(partition, offset)));
    }
}
