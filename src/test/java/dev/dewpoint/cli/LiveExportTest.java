package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.RandomHistory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The whole graph from the service's state, and its move to another service. */
class LiveExportTest extends OnABroker {
    @Test
    void anyInstanceGivesTheFileThatTheTopicGives() throws Exception {
        RandomHistory history = new RandomHistory(4, 3, 60, 0.2);
        List<Event> events = history.growth();
        Path fromTopic = folder.resolve("topic.safetensors");
        try (Deployment first = deploy(history.config(), "first", false);
                Deployment second = deploy(history.config(), "second", false)) {
            Cluster cluster = first.cluster();
            send(cluster, events);
            checkSnapshot(cluster, events);
            command("export", cluster, "--out", fromTopic, "--ids", folder.resolve("topic.csv"))
                    .succeeds();
            NaiveGraph expected = new NaiveGraph(history.config().schema(), events);
            assertThat(expected.hiddenEdges()).isPositive();
            for (Deployment instance : List.of(first, second)) {
                Path file = export(instance, "--ids", folder.resolve("state.csv"));
                Exports.check(expected, file);
                assertThat(file).hasSameBinaryContentAs(fromTopic);
                assertThat(folder.resolve("state.csv")).hasSameBinaryContentAs(folder.resolve("topic.csv"));
            }
            await(() ->
                    get(first, "/metrics").matches("(?s).*dewpoint_read_seconds_count\\S*route=\"graph\"\\S* 1\\b.*"));
        }
    }

    @Test
    void aGraphOutlivesTheStartOfItsTopicAndMovesToAnotherConfig() throws Exception {
        Config old = shop("before", 2, "[new, used]");
        Schema schema = old.schema();
        List<Event> events = stock(300);
        Path file;
        try (Cluster cluster = connect(old)) {
            try (Deployment deployment = deploy(old)) {
                send(cluster, events);
                checkSnapshot(cluster, events);
                cluster.deleteBefore(cluster.ends(cluster.inputTopics()));
                add(cluster, events, new Event.Node(0, "late", new float[] {1, 2}, false));
                Exports.check(new NaiveGraph(schema, events), export(deployment));
            }
            command("reset", cluster).failsWith(1, "export --url");
            command("export", cluster, "--out", folder.resolve("refused")).failsWith(1, "export --url");
            // On an empty disk, and with a class added at the front.
            try (Deployment deployment = deploy(shop("before", 2, "[broken, new, used]"), "elsewhere", false)) {
                command("snapshot", deployment.cluster(), "--caught-up", "--out", folder.resolve("out"))
                        .succeeds();
                file = export(deployment);
                events.replaceAll(LiveExportTest::withNextClass);
                Exports.check(new NaiveGraph(deployment.cluster().config().schema(), events), file);
            }
        }
        Config moved = shop("after", 3, "[broken, new, used]");
        try (Deployment deployment = deploy(moved, "after", false)) {
            Cluster cluster = deployment.cluster();
            command("send", cluster, file).succeeds();
            checkSnapshot(cluster, events);
            Exports.check(new NaiveGraph(moved.schema(), events), export(deployment));
            add(cluster, events, new Event.Node(0, item(7), new float[0], true));
            add(cluster, events, new Event.Edge(0, "shop 2", item(2), "", true));
            Exports.check(new NaiveGraph(moved.schema(), events), export(deployment));
        }
    }

    @Test
    void clientsThatReadNothingHoldUpNoEventAndLeaveNoFile() throws Exception {
        // More nodes than a chunk has, and a file that no socket's buffer holds.
        Config config = shop("stalled", 1, "[new, used]");
        List<Event> events = stock(17_000);
        try (Deployment deployment = new Deployment(
                config, Optional.of(bootstrap()), folder, 0, new WebServer.Place("127.0.0.1", 0, "s3cret"), false)) {
            Cluster cluster = deployment.cluster();
            URI address = URI.create(deployment.address() + "/graph");
            send(cluster, events);
            command("snapshot", cluster, "--caught-up", "--out", folder.resolve("out"))
                    .succeeds();
            assertThat(status(address, "wrong")).isEqualTo(401);
            try (Socket first = stalled(address);
                    Socket second = stalled(address)) {
                assertThat(status(address, "s3cret")).isEqualTo(429);
                events.add(new Event.Node(0, "late", new float[] {1, 2}, false));
                send(cluster, events.subList(events.size() - 1, events.size()));
                command("snapshot", cluster, "--caught-up", "--timeout", 15, "--out", folder.resolve("out"))
                        .succeeds();
            }
            Path file = folder.resolve("state.safetensors");
            try (Launched export = new Launched(
                    folder.resolve("log"),
                    "export",
                    folder.resolve("config.yaml"),
                    "--url",
                    deployment.address(),
                    "--out",
                    file)) {
                assertThat(export.start(Map.of("DEWPOINT_HTTP_TOKEN", "s3cret")).finish(0))
                        .contains("34,006 nodes");
            }
            Exports.check(new NaiveGraph(config.schema(), events), file);
            try (Stream<Path> files = Files.walk(folder.resolve("streams"), 2)) {
                assertThat(files)
                        .noneMatch(path -> path.getFileName().toString().startsWith("graph-"));
            }
        }
    }

    private static Config shop(String name, int shards, String classes) {
        return ConfigSource.ofText("test", """
                nodes: {item: {features: 2}, shop: {}, tag: {implicit: true}}
                relations: {sells: {from: shop, to: item}, tagged: {from: item, to: tag}}
                publish: {interval: 100ms, members: true}
                """)
                .set("name", name)
                .set("partitions", Integer.toString(shards))
                .set("target", "{type: item, classes: " + classes + "}")
                .resolve();
    }

    /** Items with labels of every split, a shop for each, five tags, and a few parallel edges. */
    private static List<Event> stock(int items) {
        List<Event> events = new ArrayList<>();
        for (int number = 0; number < items; number++) {
            events.add(new Event.Node(0, item(number), new float[] {number + 1, -1}, false));
            events.add(new Event.Node(1, "shop " + number, new float[0], false));
            events.add(new Event.Edge(0, "shop " + number, item(number), "", false));
            events.add(new Event.Edge(1, item(number), "tag " + number % 5, "", false));
            if (number % 50 == 1) {
                events.add(new Event.Edge(0, "shop " + number, item(number), "again", false));
            }
            if (number % 4 < 3) {
                events.add(
                        new Event.Label(item(number), new int[] {number % 3 % 2}, Split.values()[number % 4], false));
            }
        }
        return events;
    }

    private static String item(int number) {
        return (number % 3 == 0 ? "größe 🛒 " : "i") + number;
    }

    private static Event withNextClass(Event event) {
        return event instanceof Event.Label label
                ? new Event.Label(label.id(), new int[] {label.classes()[0] + 1}, label.split(), false)
                : event;
    }

    private void add(Cluster cluster, List<Event> events, Event event) throws IOException {
        events.add(event);
        send(cluster, List.of(event));
        checkSnapshot(cluster, events);
    }

    private Path export(Deployment deployment, Object... options) throws IOException {
        Path file = folder.resolve("state.safetensors");
        command(
                        "export",
                        deployment.cluster(),
                        Stream.concat(Stream.of("--url", deployment.address(), "--out", file), Stream.of(options))
                                .toArray())
                .succeeds();
        return file;
    }

    /** Takes the status line, and no more. */
    private static Socket stalled(URI address) throws IOException {
        Socket socket = new Socket(address.getHost(), address.getPort());
        socket.getOutputStream()
                .write("GET /graph HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer s3cret\r\n\r\n"
                        .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).isEqualTo("HTTP/1.1 200");
        return socket;
    }

    private static int status(URI address, String token) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + token);
        return connection.getResponseCode();
    }
}
