package dev.dewpoint.service.topology;

import dev.dewpoint.kafka.InputGuard;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The consumer that Streams polls. It hands over each poll's events as one {@link Bundle} per partition, and returns
 * early while a shard's worker has requests, so that a busy service is quick and an idle one sleeps.
 *
 * <p>A partition that moves on without events, as over transaction markers, gets an empty bundle. So the shards and the
 * committed offsets follow every partition to its true end.
 */
final class BundlingConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final long MIN_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final InputControl control;
    private final InputGuard guard;
    private final LongSupplier quietNanos;
    private final Map<TopicPartition, Place> reported = new HashMap<>();
    private Set<TopicPartition> assigned = Set.of();
    private boolean superseded;

    private record Place(long position, boolean backlog) {}

    BundlingConsumer(Map<String, Object> settings, InputControl control, LongSupplier quietNanos) {
        super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.control = control;
        guard = control.guard();
        this.quietNanos = quietNanos;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        if (isSuperseded()) {
            LockSupport.parkNanos(timeout.toNanos());
            return ConsumerRecords.empty();
        }
        if (control.rebalance().getAndSet(false)) {
            enforceRebalance("an input partition has no reader");
        }
        long nanos = Math.min(timeout.toNanos(), Math.max(MIN_POLL_NANOS, quietNanos.getAsLong()));
        ConsumerRecords<byte[], byte[]> polled = guardedPoll(Duration.ofNanos(nanos));
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
        polled.partitions().forEach(partition -> records.put(partition, polled.records(partition)));
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(polled.nextOffsets());
        Set<TopicPartition> paused = paused();
        for (TopicPartition partition : assignment()) {
            if (guard.guards(partition.topic()) && (next.containsKey(partition) || !paused.contains(partition))) {
                Place place = placeOf(partition, next.get(partition));
                if (place != null && (next.containsKey(partition) || isNews(place, reported.get(partition)))) {
                    reported.put(partition, place);
                    records.put(partition, List.of(bundle(partition, polled.records(partition), place)));
                    next.putIfAbsent(partition, new OffsetAndMetadata(place.position()));
                }
            }
        }
        return new ConsumerRecords<>(records, next);
    }

    /** Streams does this where the group has no valid offset, as when the broker has forgotten it. */
    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        super.seekToBeginning(partitions);
        partitions.stream()
                .filter(partition -> guard.guards(partition.topic()))
                .forEach(partition -> seek(partition, guard.resumeAt(partition)));
    }

    /** Streams pauses a partition whenever its task starts over, and what was reported may then have been undone. */
    @Override
    public void pause(Collection<TopicPartition> partitions) {
        super.pause(partitions);
        partitions.forEach(reported::remove);
    }

    /** Asked anew with each assignment, before any of it is read. */
    private boolean isSuperseded() {
        if (!superseded && !assigned.equals(assignment())) {
            superseded = control.superseded().getAsBoolean();
            assigned = assignment();
        }
        return superseded;
    }

    /** Fails rather than pass over records that were deleted, or deletes that were compacted away. */
    private ConsumerRecords<byte[], byte[]> guardedPoll(Duration timeout) {
        try {
            Map<TopicPartition, Long> before = new HashMap<>();
            for (TopicPartition partition : assigned) {
                if (control.tombstones().watches(partition.topic()) && !paused().contains(partition)) {
                    before.put(partition, position(partition));
                }
            }
            ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
            before.forEach((partition, from) -> {
                OffsetAndMetadata next = polled.nextOffsets().get(partition);
                if (next != null && polled.records(partition).size() < next.offset() - from) {
                    guard.checkGap(partition.topic(), control.tombstones());
                }
            });
            return polled;
        } catch (InvalidOffsetException e) {
            if (e.partitions().stream().anyMatch(partition -> guard.guards(partition.topic()))) {
                guard.check(
                        e instanceof OffsetOutOfRangeException beyond ? beyond.offsetOutOfRangePartitions() : Map.of());
            }
            throw e;
        }
    }

    private static boolean isNews(Place place, @Nullable Place before) {
        return before == null || place.position() != before.position() || (before.backlog() && !place.backlog());
    }

    /** Null while it is not known, or there is nothing to say. */
    private @Nullable Place placeOf(TopicPartition partition, @Nullable OffsetAndMetadata fetched) {
        OptionalLong lag = currentLag(partition);
        if (fetched != null) {
            return new Place(fetched.offset(), lag.orElse(0) > 0);
        }
        try {
            long position = lag.isPresent() ? position(partition, Duration.ZERO) : 0;
            return position == 0 ? null : new Place(position, lag.orElseThrow() > 0);
        } catch (TimeoutException | InvalidOffsetException e) {
            // The position is being looked up, and the next poll deals with what comes of that.
            return null;
        }
    }

    /** It has the offset of its first event: that is what Streams commits while the bundle still waits in its queue. */
    private static ConsumerRecord<byte[], byte[]> bundle(
            TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> run, Place place) {
        byte[] value = Bundle.encode(run, place.position(), place.backlog());
        return new ConsumerRecord<>(
                partition.topic(),
                partition.partition(),
                run.isEmpty() ? place.position() : run.get(0).offset(),
                System.currentTimeMillis(),
                TimestampType.CREATE_TIME,
                0,
                value.length,
                new byte[0],
                value,
                new RecordHeaders(),
                run.isEmpty() ? Optional.empty() : run.get(0).leaderEpoch());
    }
}
