package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records between two positions. */
public final class TopicScan {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A later try may get through. */
    public static final class Stalled extends Refusal {
        private Stalled(String message) {
            super(message);
        }
    }

    private TopicScan() {}

    /** {@code sink} gets runs of one partition, in order. Gives up after {@code patience} without progress. */
    public static void read(
            Cluster cluster,
            Offsets from,
            Offsets to,
            Duration patience,
            Consumer<List<ConsumerRecord<byte[], byte[]>>> sink) {
        read(cluster, from, to, patience, sink, () -> false);
    }

    /** The same, but stops once it has seen {@code enough}. */
    static void read(
            Cluster cluster,
            Offsets from,
            Offsets to,
            Duration patience,
            Consumer<List<ConsumerRecord<byte[], byte[]>>> sink,
            BooleanSupplier enough) {
        Set<TopicPartition> open = to.next().keySet().stream()
                .filter(partition -> from.of(partition) < to.of(partition))
                .map(Cluster::kafkas)
                .collect(Collectors.toCollection(HashSet::new));
        if (open.isEmpty()) {
            return;
        }
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
        try {
            consumer.assign(open);
            open.forEach(partition -> consumer.seek(partition, from.of(Cluster.ours(partition))));
            for (long progressNanos = System.nanoTime(); !open.isEmpty() && !enough.getAsBoolean(); ) {
                ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
                for (TopicPartition partition : List.copyOf(open)) {
                    long end = to.of(Cluster.ours(partition));
                    sink.accept(polled.records(partition).stream()
                            .takeWhile(record -> record.offset() < end)
                            .toList());
                    if (consumer.position(partition) >= end) {
                        open.remove(partition);
                        consumer.pause(List.of(partition));
                    }
                }
                progressNanos = polled.nextOffsets().isEmpty() ? progressNanos : System.nanoTime();
                if (!open.isEmpty() && System.nanoTime() - progressNanos > patience.toNanos()) {
                    throw new Stalled(
                            "cannot read " + Cluster.ours(open.iterator().next())
                                    + " to its end; the broker is silent, or a producer has left a transaction open");
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
