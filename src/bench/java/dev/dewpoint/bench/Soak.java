package dev.dewpoint.bench;

import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Churns a graph of constant size, and prints each minute what must not grow. */
final class Soak {
    private static final int PAPERS = 20_000;
    private static final int WIDTH = 32;
    private static final int EVENTS_PER_SECOND = 1000;

    private Soak() {}

    static void run(Path folder, int minutes) throws Exception {
        Config config = ConfigSource.empty()
                .set("name", "soak")
                .set("partitions", "2")
                .set("publish.members", "true")
                .resolve(EvolvingGraph.schema(WIDTH));
        Path file = Files.writeString(folder.resolve("config.yaml"), Tree.toJson(config.settings()));
        Path log = folder.resolve("run.log");
        try (Child service = new Child(
                log, Benchmarks.LAUNCHER, "run", file, "--data-dir", folder, "--kafka-port", 0, "--http-port", 0)) {
            service.awaitOutput("Kafka is at");
            String bootstrap = Files.readString(log).replaceAll("(?s).*Kafka is at ([^,]+).*", "$1");
            try (Cluster cluster = new Cluster(config, bootstrap, Duration.ofSeconds(30));
                    EventSender sender = new EventSender(cluster)) {
                EventWriter writer = new EventWriter(config.schema());
                EvolvingGraph graph = new EvolvingGraph(
                        0, WIDTH, event -> sender.send(new EventSender.Keyed(writer.key(event), writer.value(event))));
                graph.grow(PAPERS);
                for (int second = 1; second <= 60 * minutes; second++) {
                    graph.churn(EVENTS_PER_SECOND);
                    Thread.sleep(1000);
                    if (second % 60 == 0) {
                        service.checkAlive();
                        Benchmarks.report(
                                "minute %d, in MB: resident %d, RocksDB %.0f, %s",
                                second / 60,
                                service.memory("VmRSS") / 1_000_000,
                                1000 * Folders.gigabytesUnder(folder.resolve("streams")),
                                topicMegabytes(folder.resolve("kafka/logs")));
                    }
                }
            }
        }
    }

    private static Map<String, Long> topicMegabytes(Path logs) {
        Map<String, Long> bytes = new TreeMap<>();
        for (File partition : logs.toFile().listFiles(File::isDirectory)) {
            for (File segment : partition.listFiles((parent, name) -> name.endsWith(".log"))) {
                bytes.merge(partition.getName().replaceAll("^soak.|-\\d+$", ""), segment.length(), Long::sum);
            }
        }
        bytes.replaceAll((topic, size) -> size / 1_000_000);
        return bytes;
    }
}
