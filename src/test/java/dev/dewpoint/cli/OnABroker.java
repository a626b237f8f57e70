package dev.dewpoint.cli;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** For tests of the commands and the service together, on a real broker and real RocksDB. */
@Timeout(180)
abstract class OnABroker {
    private static TestBroker broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path brokerFolder) throws IOException {
        broker = TestBroker.start(brokerFolder);
    }

    @AfterAll
    static void stopBroker() throws Exception {
        broker.owner().close();
    }

    static String bootstrap() {
        return broker.bootstrap();
    }

    static ConfigSource source(String name) {
        return ConfigSource.empty().set("name", name).set("publish", "{interval: 100ms, members: true}");
    }

    static Config config(String name) {
        return source(name).resolve(EvolvingGraph.schema(2));
    }

    static List<Event> generated(int papers) {
        List<Event> events = new ArrayList<>();
        new EvolvingGraph(papers, 2, events::add).grow(papers);
        return events;
    }

    static Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", bootstrap()));
    }

    static Cluster connect(Config config) {
        return new Cluster(config, bootstrap(), KafkaOptions.PATIENCE);
    }

    Deployment deploy(Config config) throws IOException {
        return deploy(config, "", false);
    }

    /** Each {@code instance} has a folder of its own. */
    Deployment deploy(Config config, String instance, boolean acceptMissing) throws IOException {
        return new Deployment(
                config,
                Optional.of(bootstrap()),
                folder.resolve(instance),
                0,
                WebServer.Place.loopback(0),
                acceptMissing);
    }

    static void createTopic(String name, Map<String, String> settings) throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 1).configs(settings)))
                    .all()
                    .get();
            await(() -> admin.listTopics().names().get().contains(name));
        }
    }

    static void setTopic(String name, String key, String value) throws Exception {
        try (Admin admin = admin()) {
            AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(change)))
                    .all()
                    .get();
        }
    }

    /** Runs a command that takes a config and a broker. */
    Run command(String name, Cluster cluster, Object... options) throws IOException {
        Path file = Run.writeConfig(cluster.config(), folder.resolve("config.yaml"));
        return Run.of(Stream.concat(Stream.of(name, file, "--bootstrap", cluster.bootstrap()), Stream.of(options))
                .toArray());
    }

    void send(Cluster cluster, List<Event> events) throws IOException {
        command("send", cluster, Run.writeEvents(cluster.config().schema(), events, folder.resolve("events.jsonl")))
                .succeeds();
    }

    /** Waits for a snapshot of all that was sent, checks it against {@code events}, and returns its metadata. */
    Tree checkSnapshot(Cluster cluster, List<Event> events) throws IOException {
        Path out = folder.resolve("out.safetensors");
        Path members = folder.resolve("members.csv");
        command("snapshot", cluster, "--caught-up", "--timeout", 90, "--out", out, "--members", members)
                .succeeds();
        Tree metadata = Tree.parseJson(TensorReader.of(Files.readAllBytes(out))
                .metadata()
                .get("dewpoint")
                .text());
        Promises.check(
                new NaiveGraph(
                        cluster.config().schema(),
                        events,
                        SnapshotFile.readHeader(out).watermark()),
                cluster.config().condense(),
                Files.readAllBytes(out),
                Files.readAllBytes(members));
        return metadata;
    }

    static String get(Deployment deployment, String path) {
        return HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(deployment.address() + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    /** The test's own timeout bounds the wait. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(50);
        }
    }
}
