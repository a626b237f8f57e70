package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EpochFollower;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.kafka.TopicScan;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** What happens to a service over months: its config changes, its input is deleted, it gets stuck, and it is reset. */
class LifecycleTest extends OnABroker {
    @Test
    void safeChangesApplyOnRestartAndOthersNeedAReset() throws Exception {
        Config first = config("changing");
        List<Event> events = generated(300);
        Tree before;
        try (Deployment deployment = deploy(first)) {
            send(deployment.cluster(), events);
            before = checkSnapshot(deployment.cluster(), events);
        }

        List<String> classes = new ArrayList<>(first.schema().classes());
        classes.add(0, "zoology");
        UnaryOperator<ConfigSource> grown = source -> source.set("nodes.venue", "{implicit: true}")
                .set("relations.appears_in", "{from: paper, to: venue}")
                .set("target.classes", classes.toString())
                .set("condense.ratio", "0.1");
        Config second = changed(first, grown);
        events.replaceAll(event -> event instanceof Event.Label label
                ? new Event.Label(label.id(), new int[] {label.classes()[0] + 1}, label.split(), false)
                : event);
        List<Event> added = List.of(
                new Event.Edge(3, "1", "v", "", false), new Event.Label("1", new int[] {0}, Split.TRAIN, false));
        events.addAll(added);
        try (Deployment deployment = deploy(second)) {
            send(deployment.cluster(), added);
            Tree after = checkSnapshot(deployment.cluster(), events);
            assertThat(after.get("lineage").text())
                    .isEqualTo(before.get("lineage").text());
            assertThat(SchemaTree.classes(after.get("classes"))).isEqualTo(classes);
            before = after;
        }

        Map.of(
                        "nodes.paper.features=3", "nodes.paper.features: was 2",
                        "partitions=2", "partitions: was 1",
                        "condense.method=hgc-rc", "condense.method: was \"dewpoint\"",
                        "relations.cites.reverse=false", "relations.cites.reverse: was true",
                        "target.classes=[algebra]", "target.classes: had \"biology\"")
                .forEach((change, message) -> assertThatThrownBy(() -> deploy(changed(
                                second, source -> source.set(change.split("=", 2)[0], change.split("=", 2)[1]))))
                        .isInstanceOf(ConfigRefusal.class)
                        .hasMessageStartingWith(message)
                        .hasMessageContaining("dewpoint reset"));

        Config third = changed(second, source -> source.set("partitions", "2"));
        try (Cluster cluster = connect(third);
                EpochFollower follower =
                        new EpochFollower(cluster, cluster.topics().snapshots())) {
            assertThat(command("reset", cluster, "--dry-run").succeeds().out())
                    .contains("would", "keep the topic changing.events");
            assertThat(SnapshotReader.newest(cluster)).isNotNull();
            await(() -> follower.poll(Duration.ofMillis(100)) == null && follower.hasReached(Long.MAX_VALUE));

            command("reset", cluster).succeeds();
            assertThat(SnapshotReader.newest(cluster)).isNull();
            try (Deployment deployment = deploy(third)) {
                checkSnapshot(deployment.cluster(), events);
                Epoch next = null;
                while (next == null) {
                    next = follower.poll(Duration.ofMillis(100));
                }
                assertThat(next.manifest().header().lineage())
                        .isNotEqualTo(before.get("lineage").text());
                assertThat(next.number()).isGreaterThan(before.get("epoch").count());
            }
        }
    }

    @Test
    void eventsThatWereDeletedUnreadStopTheService() throws Exception {
        Config config = config("holed");
        List<Event> events = generated(20);
        List<Event> read = events.subList(0, 300);
        try (Cluster cluster = connect(config);
                Admin admin = admin()) {
            try (Deployment deployment = deploy(config)) {
                send(cluster, read);
                checkSnapshot(deployment.cluster(), read);
            }
            // What has been read may go, even if the broker then forgets how far that was.
            cluster.deleteBefore(cluster.ends(cluster.inputTopics()));
            admin.deleteConsumerGroups(List.of("holed")).all().get();
            try (Deployment deployment = deploy(config)) {
                send(cluster, events.subList(300, 310));
                checkSnapshot(deployment.cluster(), events.subList(0, 310));
            }

            send(cluster, events.subList(310, 320));
            cluster.deleteBefore(cluster.ends(cluster.inputTopics()));
            assertThatThrownBy(() -> deploy(config))
                    .hasMessageContaining("offsets 310 to 319 of partition 0 of holed.events");
            command("snapshot", cluster, "--caught-up", "--timeout", 2, "--out", folder.resolve("out"))
                    .failsWith(1, "did not yet cover");
            command("reset", cluster).failsWith(1, "offsets 0 to 319");

            try (Deployment deployment =
                    new Deployment(config, Optional.of(bootstrap()), folder, 0, WebServer.Place.loopback(0), true)) {
                send(cluster, events.subList(310, 330));
                checkSnapshot(deployment.cluster(), events.subList(0, 330));
            }

            admin.deleteTopics(cluster.inputTopics()).all().get();
            await(() -> cluster.partitions("holed.events").isEmpty());
            send(cluster, events);
            assertThatThrownBy(() -> deploy(config)).hasMessageContaining("deleted and made again");
        }
    }

    @Test
    void eventsThatAreDeletedWhileItRunsStopItToo() throws Exception {
        Config config = config("overtaken");
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> blocker = new KafkaProducer<>(
                        Map.of("bootstrap.servers", bootstrap(), "transactional.id", "blocker"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            Cluster cluster = deployment.cluster();
            List<Event> events = generated(5);
            send(cluster, events);
            checkSnapshot(cluster, events);
            // An open transaction keeps the service from reading what follows.
            blocker.initTransactions();
            blocker.beginTransaction();
            blocker.send(new ProducerRecord<>("overtaken.events", new byte[1])).get();
            send(cluster, events);
            cluster.deleteBefore(cluster.ends(cluster.inputTopics()));
            blocker.abortTransaction();
            assertThatThrownBy(() -> deployment.until(new CompletableFuture<>()).join())
                    .hasStackTraceContaining("have been deleted");
        }
    }

    @Test
    void aStuckEpochFailsTheHealthCheckUntilItEnds() throws Exception {
        Config config = source("stuck").set("health.stall", "3s").resolve(EvolvingGraph.schema(2));
        List<Event> events = generated(5);
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> blocker = new KafkaProducer<>(
                        Map.of("bootstrap.servers", bootstrap(), "transactional.id", "stuck-blocker"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            Cluster cluster = deployment.cluster();
            checkSnapshot(cluster, List.of());
            Thread.sleep(4000);
            assertThat(get(deployment, "/healthz"))
                    .as("an idle service is well")
                    .isEqualTo("ok\n");

            // The shard cannot read past an open transaction, though Streams is running and ingest commits.
            blocker.initTransactions();
            blocker.beginTransaction();
            blocker.send(new ProducerRecord<>(cluster.topics().exchange(), new byte[1]))
                    .get();
            send(cluster, events);
            await(() -> get(deployment, "/healthz").equals("stuck\n"));
            assertThat(command("status", cluster).succeeds().out())
                    .containsPattern("lag +" + events.size() + " events");

            blocker.abortTransaction();
            checkSnapshot(cluster, events);
            await(() -> get(deployment, "/healthz").equals("ok\n"));
        }
    }

    @Test
    void shardsThatWaitForEachOtherFailTheHealthCheckWithoutAnyInput() throws Exception {
        Config config = source("waiting")
                .set("partitions", "2")
                .set("health.stall", "3s")
                .resolve(EvolvingGraph.schema(2));
        try (Deployment deployment = deploy(config)) {
            checkSnapshot(deployment.cluster(), List.of());
        }
        try (KafkaProducer<byte[], byte[]> blocker = new KafkaProducer<>(
                Map.of("bootstrap.servers", bootstrap(), "transactional.id", "waiting-blocker"),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            blocker.initTransactions();
            blocker.beginTransaction();
            blocker.send(new ProducerRecord<>("waiting.exchange", 1, null, new byte[1]))
                    .get();
            try (Deployment deployment = deploy(config)) {
                await(() -> get(deployment, "/healthz").equals("stuck\n"));
                assertThat(get(deployment, "/status")).contains("\"lag\":0");
                blocker.abortTransaction();
                await(() -> get(deployment, "/healthz").equals("ok\n"));
            }
        }
    }

    @Test
    void sevenPartitionsAWideTypeAndTenThousandBadEventsAllWork() throws Exception {
        Config config = source("awkward")
                .set("partitions", "3")
                .set("condense.ratio", "0.2")
                .resolve(EvolvingGraph.schema(100_000));
        SplittableRandom random = new SplittableRandom(0);
        List<Event> events = new ArrayList<>(generated(12));
        events.replaceAll(event -> event instanceof Event.Node node
                ? new Event.Node(
                        node.type(),
                        node.id(),
                        Packed.ones(
                                random.ints(40_000, 0, 100_000)
                                        .sorted()
                                        .distinct()
                                        .toArray(),
                                100_000),
                        false)
                : event);
        events.add(new Event.Edge(1, "1", "never sent", "", false));
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic("awkward.events", 7, (short) 1)))
                    .all()
                    .get();
        }
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> producer = deployment.cluster().producer()) {
            Cluster cluster = deployment.cluster();
            EventWriter writer = new EventWriter(config.schema());
            Set<String> bad = new HashSet<>();
            for (int index = 0; index < 10_000; index++) {
                String text = List.of(
                                "{\"kind\":\"edge\",\"n\":%d}", "[%d", "{\"kind\":\"label\",\"id\":%d,\"label\":7}")
                        .get(index % 3)
                        .formatted(index);
                bad.add(text);
                var unused =
                        producer.send(new ProducerRecord<>("awkward.events", index % 7, null, text.getBytes(UTF_8)));
                if (index < events.size()) {
                    unused = producer.send(new ProducerRecord<>(
                            "awkward.events", writer.key(events.get(index)), writer.value(events.get(index))));
                }
            }
            producer.flush();
            assertThat(checkSnapshot(cluster, events).get("rejected").count()).isEqualTo(10_000);

            List<String> reported = new ArrayList<>();
            TopicScan.read(
                    cluster,
                    Offsets.NONE,
                    cluster.ends(List.of("awkward.rejected")),
                    KafkaOptions.PATIENCE,
                    records -> records.forEach(record -> reported.add(Tree.parseJson(new String(record.value(), UTF_8))
                            .get("value")
                            .text())));
            assertThat(reported).hasSize(10_000);
            assertThat(Set.copyOf(reported)).isEqualTo(bad);
            assertThat(command("status", cluster).succeeds().out())
                    .containsPattern("lag +0 events")
                    .containsPattern("rejected +10,000")
                    .containsPattern("hidden edges +\\d+ \\(.*cites 1\\b");
        }
    }

    private static Config changed(Config config, UnaryOperator<ConfigSource> change) {
        return change.apply(ConfigSource.ofText("changed", Tree.toJson(config.settings())))
                .resolve();
    }
}
