package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Few nodes with very many classes or features, in a heap that has room for little more than the graph. */
class WideGraphsTest extends OnABroker {
    @Test
    void classesWithoutNodesCostNextToNothing() throws Exception {
        Config config = source("classes").set("partitions", "2").resolve(schema(2, Schema.MAX_CLASSES));
        List<Event> events = events(config.schema(), 40);
        try (Cluster cluster = connect(config);
                Launched service = service(config)) {
            send(cluster, events.subList(0, 60));
            service.start(heapOf("200m"));
            checkSnapshot(cluster, events.subList(0, 60));
            service.end("TERM");

            // Classes that get their first nodes after a restore must not take the rows of others.
            send(cluster, events.subList(60, events.size()));
            service.start(heapOf("200m"));
            checkSnapshot(cluster, events);
        }
    }

    @Test
    void wideRowsAreNotHeldManyTimesOver() throws Exception {
        Config config = source("wide").set("condense.ratio", "1").resolve(schema(100_000, 2));
        Path out = folder.resolve("out");
        Path events = Run.writeEvents(config.schema(), events(config.schema(), 150), folder.resolve("events.jsonl"));
        Path file = Run.writeConfig(config, folder.resolve("config.yaml"));
        try (Launched condense =
                new Launched(folder.resolve("log"), "condense", events, "--config", file, "--out", out)) {
            condense.start(heapOf("350m")).finish(0);
        }
        assertThat(TensorReader.of(Files.readAllBytes(out))
                        .get("size/item", Dtype.I64)
                        .readInts())
                .hasSize(150)
                .containsOnly(1);
    }

    private Launched service(Config config) throws IOException {
        Path file = Run.writeConfig(config, folder.resolve("service.yaml"));
        return new Launched(
                folder.resolve("log"), "run", file, "--bootstrap", bootstrap(), "--data-dir", folder, "--http-port", 0);
    }

    private static Map<String, String> heapOf(String size) {
        // Unlike the other variables, this one overrides the command line.
        return Map.of("_JAVA_OPTIONS", "-Xmx" + size);
    }

    private static Schema schema(int width, int classes) {
        return new Schema(
                List.of(new Schema.NodeType("item", width, false)),
                List.of(new Schema.Relation("follows", 0, 0, true)),
                0,
                IntStream.range(0, classes).mapToObj(index -> "c" + index).toList(),
                false);
    }

    private static List<Event> events(Schema schema, int nodes) {
        Random random = new Random(0);
        List<Event> events = new ArrayList<>();
        for (int node = 0; node < nodes; node++) {
            float[] features = new float[schema.type(0).width()];
            for (int column = 0; column < features.length; column++) {
                features[column] = 1f + random.nextInt(9);
            }
            int[] label = {random.nextInt(schema.classes().size())};
            events.add(new Event.Node(0, "n" + node, features, false));
            events.add(new Event.Edge(0, "n" + node, "n" + node / 2, "", false));
            events.add(new Event.Label("n" + node, label, Split.TRAIN, false));
        }
        return events;
    }
}
