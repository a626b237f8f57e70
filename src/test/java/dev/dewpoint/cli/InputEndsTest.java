package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** The service follows every input partition to its true end. */
class InputEndsTest extends OnABroker {
    @Test
    void markersAndAbortedRecordsAreCoveredAndMayThenBeDeleted() throws Exception {
        Config config = config("marked");
        List<Event> events = generated(5);
        try (Cluster cluster = connect(config);
                KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", bootstrap(), "transactional.id", "marker"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            producer.initTransactions();
            try (Deployment deployment = deploy(config)) {
                producer.beginTransaction();
                produce(producer, cluster, 0, events);
                producer.commitTransaction();
                checkSnapshot(deployment.cluster(), events);
                producer.beginTransaction();
                produce(producer, cluster, 0, events.subList(0, 3));
                producer.abortTransaction();
                long end = events.size() + 1 + 3 + 1;
                await(() -> cluster.ends(cluster.inputTopics()).sum() == end);
                assertThat(Offsets.read(checkSnapshot(cluster, events).get("offsets"))
                                .sum())
                        .isEqualTo(end);
            }
            cluster.deleteBefore(cluster.ends(cluster.inputTopics()));
            try (Deployment deployment = deploy(config)) {
                send(cluster, events.subList(0, 1));
                checkSnapshot(deployment.cluster(), events);
            }
        }
    }

    @Test
    void addedPartitionsAreReadWithinSeconds() throws Exception {
        List<Event> events = generated(5);
        try (Deployment deployment = deploy(config("widened"));
                Admin admin = admin()) {
            Cluster cluster = deployment.cluster();
            checkSnapshot(cluster, List.of());
            admin.createPartitions(Map.of("widened.events", NewPartitions.increaseTo(3)))
                    .all()
                    .get();
            await(() -> cluster.partitions("widened.events").size() == 3);
            long start = System.nanoTime();
            try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
                produce(producer, cluster, 2, events);
            }
            checkSnapshot(cluster, events);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));
        }
    }

    @Test
    void partitionsThatWereAddedWhileANamedInstanceWasAwayAreRead() throws Exception {
        Config config = source("named").set("kafka.group.instance.id", "only").resolve(EvolvingGraph.schema(2));
        List<Event> events = generated(5);
        try (Cluster cluster = connect(config);
                Admin admin = admin()) {
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), List.of());
            }
            admin.createPartitions(Map.of("named.events", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            await(() -> cluster.partitions("named.events").size() == 2);
            try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
                produce(producer, cluster, 1, events);
            }
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), events);
            }
        }
    }

    @Test
    void itGoesOnFromItsLastSnapshotOnceTheGroupIsForgotten() throws Exception {
        Config config = config("forgotten");
        List<Event> events = generated(5);
        try (Cluster cluster = connect(config);
                Admin admin = admin()) {
            try (Deployment deployment = deploy(config);
                    KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
                producer.send(new ProducerRecord<>("forgotten.events", "bad".getBytes(UTF_8)))
                        .get();
                checkSnapshot(deployment.cluster(), List.of());
            }
            long reports = cluster.ends(List.of("forgotten.rejected")).sum();
            admin.deleteConsumerGroups(List.of("forgotten")).all().get();
            send(cluster, events);
            try (Deployment deployment = deploy(config)) {
                assertThat(checkSnapshot(deployment.cluster(), events)
                                .get("rejected")
                                .count())
                        .isOne();
            }
            assertThat(cluster.ends(List.of("forgotten.rejected")).sum()).isEqualTo(reports);
        }
    }

    private static void produce(
            KafkaProducer<byte[], byte[]> producer, Cluster cluster, int partition, List<Event> events) {
        EventWriter writer = new EventWriter(cluster.config().schema());
        for (Event event : events) {
            var unused = producer.send(
                    new ProducerRecord<>(cluster.topics().events(), partition, writer.key(event), writer.value(event)));
        }
        producer.flush();
    }
}
