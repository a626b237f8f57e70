package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store whose files are damaged restores itself from Kafka. */
class DamagedStoreTest extends OnABroker {
    private static final int WIDTH = 2000;

    @ParameterizedTest
    @CsvSource({"sst, cut", "sst, start", "blob, cut", "blob, middle", "MANIFEST, middle", "CURRENT, start"})
    void itIsRestoredWithOneLine(String kind, String harm) throws Exception {
        Config config = source("damaged-" + kind + "-" + harm).resolve(EvolvingGraph.schema(WIDTH));
        SplittableRandom random = new SplittableRandom(0);
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 100; id++) {
            float[] features = new float[WIDTH];
            for (int at = 0; at < WIDTH; at++) {
                features[at] = random.nextFloat();
            }
            events.add(new Event.Node(0, "n" + id, features, false));
        }
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try (Cluster cluster = connect(config)) {
            send(cluster, events.subList(0, 99));
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), events.subList(0, 99));
            }
            try (Stream<Path> files = Files.walk(folder.resolve("streams"))) {
                for (Path file : files.filter(path -> Files.isRegularFile(path)
                                && path.getFileName().toString().contains(kind))
                        .toList()) {
                    Files.write(file, harmed(Files.readAllBytes(file), harm));
                }
            }
            send(cluster, events.subList(99, 100));
            System.setErr(new PrintStream(log, true, UTF_8));
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(deployment.cluster(), events);
            }
        } finally {
            System.setErr(err);
        }
        assertThat(log.toString(UTF_8))
                .doesNotContain("\tat ")
                .containsOnlyOnce("is damaged")
                .contains("A store in " + folder);
    }

    private static byte[] harmed(byte[] bytes, String harm) {
        switch (harm) {
            case "cut" -> bytes = Arrays.copyOf(bytes, bytes.length / 2);
            case "start" -> Arrays.fill(bytes, 0, bytes.length / 8, (byte) 'x');
            default -> Arrays.fill(bytes, bytes.length / 8, bytes.length * 7 / 8, (byte) 'x');
        }
        return bytes;
    }
}
