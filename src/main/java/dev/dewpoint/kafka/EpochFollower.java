package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.EpochAssembler;
import dev.dewpoint.snapshot.Manifest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the snapshot or the members topic from its start, and gives each committed epoch in turn. */
public final class EpochFollower implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final EpochAssembler assembler = new EpochAssembler();
    private final Deque<Epoch> ready = new ArrayDeque<>();

    public EpochFollower(Cluster cluster, String topic) {
        consumer = cluster.consumer();
        partition = new TopicPartition(topic, 0);
        consumer.assign(List.of(partition));
    }

    /** Of the newest epoch that is committed now; null where there is none. */
    public static @Nullable Manifest newest(Cluster cluster) {
        String topic = cluster.topics().snapshots();
        long end = cluster.ends(List.of(topic)).sum();
        Manifest newest = null;
        try (EpochFollower follower = new EpochFollower(cluster, topic)) {
            for (boolean done = end == 0; !done; ) {
                Epoch epoch = follower.poll(Duration.ofMillis(100));
                newest = epoch == null ? newest : epoch.manifest();
                done = follower.isCurrent() || (epoch != null && epoch.firstOffset() >= end);
            }
        }
        return newest;
    }

    /** The next epoch, or null if the records that came within {@code patience} complete none. */
    public @Nullable Epoch poll(Duration patience) {
        if (ready.isEmpty()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(patience)) {
                Epoch epoch = assembler.accept(new String(record.key(), UTF_8), record.value(), record.offset());
                if (epoch != null) {
                    ready.add(epoch);
                }
            }
        }
        return ready.poll();
    }

    /** Whether every epoch that was committed when the broker last answered has been given. */
    public boolean isCurrent() {
        return ready.isEmpty() && consumer.currentLag(partition).orElse(1) <= 0;
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
