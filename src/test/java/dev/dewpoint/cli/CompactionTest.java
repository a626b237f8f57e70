package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.TopicScan;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.snapshot.Offsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Compacted inputs work, and nothing that the broker's cleaner removes goes unnoticed. */
class CompactionTest extends OnABroker {
    private final List<Event> nodes = IntStream.range(0, 20)
            .<Event>mapToObj(id -> new Event.Node(0, "n" + id, new float[] {id, 1}, false))
            .toList();
    private final List<Event> kept = nodes.subList(5, 20);

    @Test
    void deletesThatWereCleanedUnreadStopTheServiceUntilAReset() throws Exception {
        Config config = compacted("cleaned", 0);
        try (Cluster cluster = connect(config)) {
            readAllAndStop(cluster);
            deleteFiveAndClean(cluster, kept.size());
            try (Deployment deployment = deploy(config)) {
                assertThatThrownBy(() ->
                                deployment.until(new CompletableFuture<>()).join())
                        .hasStackTraceContaining("cleaned.events is compacted")
                        .hasStackTraceContaining("delete.retention.ms=0");
            }
            try (Deployment deployment = deploy(config, "", true)) {
                checkSnapshot(deployment.cluster(), nodes);
            }
            command("reset", cluster).succeeds();
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), kept);
            }
        }
    }

    @Test
    void aReaderThatIsBackInTimeGoesOnAndAnEarlierExportIsRightOrRefused() throws Exception {
        Config config = compacted("tidied", 3_600_000);
        try (Cluster cluster = connect(config)) {
            readAllAndStop(cluster);
            Path earlier = Files.copy(folder.resolve("out.safetensors"), folder.resolve("earlier.safetensors"));
            Path out = folder.resolve("whole.safetensors");
            send(cluster, List.of(new Event.Node(0, "n0", new float[] {7, 7}, false)));
            command("export", cluster, "--at", earlier, "--out", out).succeeds();

            deleteFiveAndClean(cluster, nodes.size());
            command("export", cluster, "--at", earlier, "--out", out).failsWith(1, "may have given way to later ones");
            command("export", cluster, "--out", out).succeeds();
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), kept);
            }
        }
    }

    private static Config compacted(String name, long tombstoneMillis) throws Exception {
        createTopic(
                name + ".events",
                Map.of(
                        "cleanup.policy",
                        "compact",
                        "delete.retention.ms",
                        Long.toString(tombstoneMillis),
                        "min.cleanable.dirty.ratio",
                        "0"));
        return config(name);
    }

    private void readAllAndStop(Cluster cluster) throws Exception {
        send(cluster, nodes);
        try (Deployment deployment = deploy(cluster.config())) {
            checkSnapshot(deployment.cluster(), nodes);
        }
    }

    /** Waits until {@code left} records remain of those so far, counting one for the last node. */
    private void deleteFiveAndClean(Cluster cluster, int left) throws Exception {
        String topic = cluster.topics().events();
        EventWriter writer = new EventWriter(cluster.config().schema());
        setTopic(topic, "segment.ms", "1");
        try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
            for (Event node : nodes.subList(0, 5)) {
                producer.send(new ProducerRecord<>(topic, writer.key(node), null))
                        .get();
            }
            Offsets end = cluster.ends(List.of(topic));
            Event last = nodes.get(nodes.size() - 1);
            await(() -> {
                // Only a closed segment is cleaned, and only a new record closes one.
                producer.send(new ProducerRecord<>(topic, writer.key(last), writer.value(last)))
                        .get();
                List<Object> found = new ArrayList<>();
                TopicScan.read(cluster, Offsets.NONE, end, KafkaOptions.PATIENCE, found::addAll);
                return found.size() < left;
            });
        }
        assertThat(cluster.starts(List.of(topic)).sum()).isZero();
    }
}
