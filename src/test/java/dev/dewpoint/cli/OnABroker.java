package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.demo.EvolvingGraph;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.Tree;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.observe.WebServer;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.tensor.TensorReader;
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
        return new Deployment(config, Optional.of(bootstrap()), folder, 0, WebServer.Place.loopback(0), false);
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
