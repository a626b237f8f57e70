package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.demo.EvolvingGraph;
import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Split;
import dev.dewpoint.input.EventWriter;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.tensor.TensorReader;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import dev.dewpoint.testing.RandomHistory;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands and the service together, on a real broker and real RocksDB. */
@Timeout(180)
class ServiceTest {
    private static EmbeddedBroker broker;

    @TempDir
    private static Path brokerFolder;

    @TempDir
    private Path folder;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = new EmbeddedBroker(brokerFolder, 0);
    }

    @AfterAll
    static void stopBroker() throws IOException {
        broker.close();
    }

    @ParameterizedTest(name = "{0} partitions")
    @ValueSource(ints = {1, 3})
    void snapshotsStayExactAcrossARestartOfServiceAndBroker(int partitions) throws IOException {
        RandomHistory history = new RandomHistory(partitions, partitions, 400, 0.1);
        List<Event> events = history.growth();
        int sent = 0;
        long epoch = 0;
        for (int[] stops : new int[][] {{0, 2000, 2010}, {2010, 2500, events.size()}}) {
            try (Deployment deployment =
                    new Deployment(history.config(), Optional.empty(), folder, 0, "127.0.0.1", 0)) {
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
                        Map.of("bootstrap.servers", broker.bootstrap(), "transactional.id", "test"),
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
            assertThat(metadata.get("offsets").get(topic).get("0").count()).isEqualTo(6);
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

            Map<TopicPartition, Long> published =
                    cluster.highWatermarks(cluster.topics().snapshots());
            Thread.sleep(1500);
            assertThat(cluster.highWatermarks(cluster.topics().snapshots()))
                    .as("an idle service publishes nothing")
                    .isEqualTo(published);
        }
    }

    @Test
    void aFileWithABadLineSendsNothingAndWaitingIsBounded() throws IOException {
        Path config = Run.writeConfig(config("unserved"), folder.resolve("config.yaml"));
        Path events = Files.writeString(
                folder.resolve("events.jsonl"), "{\"kind\":\"label\",\"id\":1,\"label\":\"biology\"}\nnonsense\n");
        Run.of("send", config, events, "--bootstrap", broker.bootstrap()).failsWith(1, "line 2: not valid JSON");
        assertThat(Run.of("send", config, events, "--bootstrap", broker.bootstrap(), "--skip-bad-lines")
                        .succeeds()
                        .out())
                .startsWith("Sent 1 events");
        try (Cluster cluster = new Cluster(config("unserved"), broker.bootstrap(), KafkaOptions.PATIENCE)) {
            assertThat(cluster.highWatermarks("unserved.events").values()).containsExactly(1L);
        }
        Run.of("snapshot", config, "--bootstrap", broker.bootstrap(), "--timeout", 2, "--out", folder.resolve("out"))
                .failsWith(1, "is the service running?");
    }

    @Test
    void stateOfAnotherSchemaIsRefused() throws IOException {
        deploy(config("guarded")).close();
        assertThatThrownBy(
                        () -> deploy(ConfigSource.empty().set("name", "guarded").resolve(EvolvingGraph.schema(3))))
                .isInstanceOf(ConfigRefusal.class)
                .hasMessageStartingWith("nodes: was different");
        assertThatThrownBy(() -> deploy(ConfigSource.empty()
                        .set("name", "guarded")
                        .set("partitions", "2")
                        .resolve(EvolvingGraph.schema(2))))
                .hasMessageStartingWith("partitions: was 1");
    }

    @Test
    void theDemoPrintsALinePerSnapshot() {
        assertThat(Run.of("demo", "--seconds", 3, "--kafka-port", 0, "--http-port", 0)
                        .succeeds()
                        .out())
                .containsPattern("epoch \\d+: [\\d,]+ nodes in \\d+ rows")
                .contains("/status", "true ratio");
    }

    private static Config config(String name) {
        return ConfigSource.empty()
                .set("name", name)
                .set("publish", "{interval: 100ms, members: true}")
                .resolve(EvolvingGraph.schema(2));
    }

    private Deployment deploy(Config config) throws IOException {
        return new Deployment(config, Optional.of(broker.bootstrap()), folder, 0, "127.0.0.1", 0);
    }

    private void send(Cluster cluster, List<Event> events) throws IOException {
        Path file = Run.writeEvents(cluster.config().schema(), events, folder.resolve("events.jsonl"));
        Run.of(
                        "send",
                        Run.writeConfig(cluster.config(), folder.resolve("config.yaml")),
                        file,
                        "--bootstrap",
                        cluster.bootstrap())
                .succeeds();
    }

    private Tree checkSnapshot(Cluster cluster, List<Event> events) throws IOException {
        Path out = folder.resolve("out.safetensors");
        Path members = folder.resolve("members.csv");
        Run.of(
                        "snapshot",
                        folder.resolve("config.yaml"),
                        "--bootstrap",
                        cluster.bootstrap(),
                        "--caught-up",
                        "--timeout",
                        90,
                        "--out",
                        out,
                        "--members",
                        members)
                .succeeds();
        Promises.check(
                new NaiveGraph(cluster.config().schema(), events),
                cluster.config().condense(),
                Files.readAllBytes(out),
                Files.readAllBytes(members));
        return Tree.parseJson(TensorReader.of(Files.readAllBytes(out))
                .metadata()
                .get("dewpoint")
                .text());
    }

    private static String get(Deployment deployment, String path) throws IOException {
        try (InputStream body = URI.create(deployment.address() + path).toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
