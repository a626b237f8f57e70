package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.testing.RandomHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands and the service together, on a real broker and real RocksDB. */
@Timeout(180)
class ServiceTest extends OnABroker {

    @ParameterizedTest(name = "{0} partitions")
    @ValueSource(ints = {1, 3})
    void snapshotsStayExactAcrossARestartOfServiceAndBroker(int partitions) throws IOException {
        RandomHistory history = new RandomHistory(partitions, partitions, 400, 0.1);
        List<Event> events = history.growth();
        int sent = 0;
        long epoch = 0;
        for (int[] stops : new int[][] {{0, 2000, 2010}, {2010, 2500, events.size()}}) {
            try (Deployment deployment =
                    new Deployment(history.config(), Optional.empty(), folder, 0, WebServer.Place.loopback(0), false)) {
                for (int stop : stops) {
                    send(deployment.cluster(), events.subList(sent, stop));
                    sent = stop;
                    Tree metadata = checkSnapshot(deployment.cluster(), events.subList(0, stop));
                    assertThat(metadata.get("epoch").count()).isGreaterThanOrEqualTo(epoch);
                    epoch = metadata.get("epoch").count();
                }
            }
        }
    }

    @Test
    void badEventsGoAsideAndTheStreamGoesOn() throws Exception {
        Config config = config("mixed");
        Event.Node kept = new Event.Node(0, "kept", new float[] {1, 2}, false);
        Event.Node deleted = new Event.Node(0, "deleted", new float[] {3, 4}, false);
        List<Event> good = List.of(
                kept,
                new Event.Label("kept", new int[] {1}, Split.TRAIN, false),
                new Event.Edge(1, "kept", "deleted", "", false));
        EventWriter writer = new EventWriter(config.schema());
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", bootstrap(), "transactional.id", "test"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            Cluster cluster = deployment.cluster();
            String topic = cluster.topics().events();
            send(cluster, good);
            send(cluster, List.of(deleted));
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, "{\"kind\":\"vertex\"}".getBytes(UTF_8)))
                    .get();
            producer.send(new ProducerRecord<>(topic, writer.key(deleted), null))
                    .get();
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, writer.value(deleted))).get();
            producer.abortTransaction();

            Tree metadata = checkSnapshot(cluster, good);
            assertThat(metadata.get("rejected").count()).isOne();
            assertThat(metadata.get("offsets").get(topic).get("0").count()).isEqualTo(9);
            try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer()) {
                consumer.assign(cluster.partitions(cluster.topics().rejected()));
                Tree report = Tree.parseJson(new String(
                        consumer.poll(Duration.ofSeconds(30)).iterator().next().value(), UTF_8));
                assertThat(report.get("reason").text()).startsWith("unknown kind \"vertex\"");
                assertThat(report.get("offset").count()).isEqualTo(4);
                assertThat(report.get("value").text()).isEqualTo("{\"kind\":\"vertex\"}");
            }

            while (Tree.parseJson(get(deployment, "/status")).get("epoch").count()
                    < metadata.get("epoch").count()) {
                Thread.sleep(20);
            }
            assertThat(Tree.parseJson(get(deployment, "/status"))
                            .get("rejected")
                            .count())
                    .isOne();
            assertThat(get(deployment, "/healthz") + get(deployment, "/readyz")).isEqualTo("ok\nok\n");

            Offsets published = cluster.ends(List.of(cluster.topics().snapshots()));
            Thread.sleep(1500);
            assertThat(cluster.ends(List.of(cluster.topics().snapshots())))
                    .as("an idle service publishes nothing")
                    .isEqualTo(published);
        }
    }

    @Test
    void aFileWithABadLineSendsNothingAndWaitingIsBounded() throws IOException {
        Path config = Run.writeConfig(config("unserved"), folder.resolve("config.yaml"));
        Path events = Files.writeString(
                folder.resolve("events.jsonl"), "{\"kind\":\"label\",\"id\":1,\"label\":\"biology\"}\nnonsense\n");
        Run.of("send", config, events, "--bootstrap", bootstrap()).failsWith(1, "line 2: not valid JSON");
        assertThat(Run.of("send", config, events, "--bootstrap", bootstrap(), "--skip-bad-lines")
                        .succeeds()
                        .out())
                .startsWith("Sent 1 events");
        try (Cluster cluster = new Cluster(config("unserved"), bootstrap(), KafkaOptions.PATIENCE)) {
            assertThat(cluster.ends(cluster.inputTopics()).sum()).isOne();
        }
        Run.of("snapshot", config, "--bootstrap", bootstrap(), "--timeout", 2, "--out", folder.resolve("out"))
                .failsWith(1, "is the service running?");
    }

    @Test
    void theDemoPrintsALinePerSnapshot() {
        assertThat(Run.of("demo", "--seconds", 3, "--kafka-port", 0, "--http-port", 0)
                        .succeeds()
                        .out())
                .containsPattern("epoch \\d+: [\\d,]+ nodes in \\d+ rows")
                .contains("status page", "true ratio");
    }
}
