package dev.dewpoint.streams;

import dev.dewpoint.kafka.InputGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The consumer that Streams polls. It hands over each poll's events as one {@link Bundle} per partition, and returns
 * early while a shard's worker has requests, so that a busy service is quick and an idle one sleeps.
 */
final class BundlingConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final long MIN_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final InputGuard guard;
    private final LongSupplier quietNanos;

    BundlingConsumer(Map<String, Object> settings, InputGuard guard, LongSupplier quietNanos) {
        super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.guard = guard;
        this.quietNanos = quietNanos;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        long nanos = Math.min(timeout.toNanos(), Math.max(MIN_POLL_NANOS, quietNanos.getAsLong()));
        ConsumerRecords<byte[], byte[]> polled;
        try {
            polled = super.poll(Duration.ofNanos(nanos));
        } catch (InvalidOffsetException e) {
            // Streams answers this by going on from the earliest record, which must not pass over any.
            if (e.partitions().stream().anyMatch(partition -> guard.guards(partition.topic()))) {
                guard.check(
                        e instanceof OffsetOutOfRangeException beyond ? beyond.offsetOutOfRangePartitions() : Map.of());
            }
            throw e;
        }
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> run = polled.records(partition);
            records.put(
                    partition,
                    guard.guards(partition.topic()) && !run.isEmpty() ? List.of(bundle(partition, run)) : run);
        }
        return new ConsumerRecords<>(records, polled.nextOffsets());
    }

    /** It has the offset of its first event: that is what Streams commits while the bundle still waits in its queue. */
    private ConsumerRecord<byte[], byte[]> bundle(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> run) {
        // A lag of one may be no more than the marker of the producer's transaction.
        byte[] value = Bundle.encode(run, currentLag(partition).orElse(0) > 1);
        return new ConsumerRecord<>(
                partition.topic(),
                partition.partition(),
                run.get(0).offset(),
                System.currentTimeMillis(),
                TimestampType.CREATE_TIME,
                0,
                value.length,
                new byte[0],
                value,
                new RecordHeaders(),
                run.get(0).leaderEpoch());
    }
}
