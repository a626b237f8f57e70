package dev.dewpoint.kafka;

import dev.dewpoint.io.Progress;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a snapshot covers every event up to some offsets. Offsets alone cannot: the
 * service never sees transaction markers or aborted records, so it may rightly stop short of the topic's end.
 */
public final class Coverage implements AutoCloseable {
    private final Cluster cluster;
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    /** Per partition, the offset of a committed event that a snapshot was found to lack. */
    private final Map<TopicPartition, Long> lacking = new HashMap<>();

    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    public Coverage(Cluster cluster, Offsets until) {
        this.cluster = cluster;
        until.next().forEach((partition, end) -> ends.put(Cluster.kafkas(partition), end));
    }

    public boolean isMetBy(Header header) {
        return ends.entrySet().stream()
                .allMatch(
                        end -> isEmpty(end.getKey(), header.offsets().of(Cluster.ours(end.getKey())), end.getValue()));
    }

    void report(Header header, Progress progress) {
        long covered = ends.keySet().stream()
                .mapToLong(end -> header.offsets().of(Cluster.ours(end)))
                .sum();
        long total = ends.values().stream().mapToLong(Long::longValue).sum();
        progress.report("Catching up", Math.min(covered, total), total);
    }

    @Override
    public void close() {
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** False also while that cannot be told yet, as behind an open transaction. */
    private boolean isEmpty(TopicPartition partition, long from, long end) {
        if (from >= end || from <= lacking.getOrDefault(partition, -1L)) {
            return from >= end;
        }
        List<String> topic = List.of(partition.topic());
        long start = cluster.starts(topic).of(Cluster.ours(partition));
        if (start > from && start > cluster.committed(topic).of(Cluster.ours(partition))) {
            // Deleted unread, so that the search below would find nothing.
            return false;
        }
        consumer = consumer == null ? cluster.consumer() : consumer;
        if (!consumer.assignment().contains(partition) || consumer.position(partition) < from) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
        }
        for (long position = consumer.position(partition); position < end; position = consumer.position(partition)) {
            List<ConsumerRecord<byte[], byte[]>> records =
                    consumer.poll(Duration.ofMillis(500)).records(partition);
            if (!records.isEmpty()) {
                long first = records.get(0).offset();
                consumer.seek(partition, first);
                if (first < end) {
                    lacking.put(partition, first);
                    return false;
                }
            } else if (consumer.position(partition) == position) {
                return false;
            }
        }
        ends.put(partition, from);
        return true;
    }
}
