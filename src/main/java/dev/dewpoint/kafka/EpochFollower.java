package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.EpochAssembler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the snapshot or the members topic from its start, and gives each committed epoch in turn. */
public final class EpochFollower implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final EpochAssembler assembler = new EpochAssembler();
    private final Deque<Epoch> ready = new ArrayDeque<>();
    private boolean empty;

    public EpochFollower(Cluster cluster, String topic) {
        consumer = cluster.consumer();
        partition = new TopicPartition(topic, 0);
        consumer.assign(List.of(partition));
    }

    /** The next epoch, or null if the records that came within {@code patience} complete none. */
    public @Nullable Epoch poll(Duration patience) {
        if (ready.isEmpty()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(patience);
            empty = records.isEmpty();
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (!OwnTopics.isOfAnEpoch(record)) {
                    throw OwnTopics.foreign(record.topic());
                }
                Epoch epoch = assembler.accept(new String(record.key(), UTF_8), record.value(), record.offset());
                if (epoch != null) {
                    ready.add(epoch);
                }
            }
        }
        return ready.poll();
    }

    /** The next of the epochs that have come already, or null. */
    @Nullable
    Epoch take() {
        return ready.poll();
    }

    /** Whether it has read up to {@code end}, or to a transaction before it that is still open. */
    public boolean hasReached(long end) {
        return ready.isEmpty()
                && (consumer.position(partition) >= end
                        || (empty && consumer.currentLag(partition).orElse(1) <= 0));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
