package dev.dewpoint.bench;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import dev.dewpoint.kafka.Cluster;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the commands and the service as whole processes. docs/performance.md explains each line. */
@Command(name = "bench/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {
    static final String LAUNCHER = "./dewpoint";

    @Option(names = "--papers", description = "The size of the generated graph: 2.6 nodes and 27 edges for each.")
    private int papers = 750_000;

    @Option(names = "--seed", description = "Of the generated graph.")
    private long seed;

    @Option(names = "--graph", description = "A graph file to use instead.")
    private Path graph;

    @Option(names = "--events", description = "The same graph as JSON Lines, to be sent in that order.")
    private Path eventsFile;

    @Option(names = "--peer", description = "A shell command that condenses $GRAPH into $OUT, to compare with.")
    private String peer;

    @Option(names = "--only", split = ",", description = "Which to run.")
    private List<String> parts = List.of("start", "condense", "bare", "backfill", "refresh", "restart", "sharded");

    @Option(names = "--rounds", description = "How many refreshes the published bytes are averaged over; 20 are timed.")
    private int rounds = 100;

    @Option(names = "--verbose", description = "Also prints the service's log.")
    private boolean verbose;

    @Option(
            names = "--soak",
            paramLabel = "MINUTES",
            description = "Instead of all else: steady churn on a graph of constant size.")
    private int soakMinutes;

    private Path folder;
    private Path configFile;
    private WholeGraph whole;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        folder = Files.createTempDirectory("dewpoint-bench");
        try {
            if (soakMinutes > 0) {
                Soak.run(folder, soakMinutes);
                return 0;
            }
            graph = graph == null ? GeneratedGraph.write(papers, seed, folder.resolve("graph.safetensors")) : graph;
            whole = new Input(graph.toString()).readGraph(schema -> schema, Progress.NONE);
            configFile = Files.writeString(
                    folder.resolve("config.yaml"), Tree.toJson(config(1).settings()));
            report("graph: %,d events", whole.eventCount());
            if (parts.contains("start")) {
                startUp();
            }
            if (parts.contains("condense")) {
                condense();
            }
            if (parts.contains("backfill") || parts.contains("refresh")) {
                serve(1);
            }
            if (parts.contains("sharded")) {
                serve(4);
            }
        } finally {
            Utils.delete(folder.toFile());
        }
        return 0;
    }

    private void startUp() throws Exception {
        for (int round = 0; round < 3; round++) {
            double bare;
            try (Child child = Child.ofClass(
                    log("bare"),
                    BareTopology.class,
                    configFile,
                    Files.createDirectory(folder.resolve("start" + round)))) {
                bare = child.awaitOutput(BareTopology.DONE);
            }
            try (Child demo = new Child(log("demo"), LAUNCHER, "demo", "--kafka-port", 0, "--http-port", 0)) {
                report(
                        "demo to its first snapshot: %.1f s; bare topology to its first output: %.1f s",
                        demo.awaitOutput("epoch"), bare);
            }
        }
    }

    private void condense() throws Exception {
        Path out = folder.resolve("out.safetensors");
        for (int round = 0; round < 3; round++) {
            Child ours = new Child(log("condense"), LAUNCHER, "condense", graph, "--out", out);
            double seconds = ours.finish();
            report("condense: %.2f s, %.2f GB", seconds, ours.peakGigabytes());
            if (peer != null) {
                Child theirs =
                        new Child(log("peer"), "env", "GRAPH=" + graph, "OUT=" + out, "sh", "-c", "exec " + peer);
                double peerSeconds = theirs.finish();
                report(
                        "peer: %.2f s, %.2f GB; %.1f times as long",
                        peerSeconds, theirs.peakGigabytes(), peerSeconds / seconds);
            }
        }
    }

    private void serve(int partitions) throws Exception {
        Path data = folder.resolve("data" + partitions);
        Files.writeString(configFile, Tree.toJson(config(partitions).settings()));
        try (Child broker = new Child(log("broker"), LAUNCHER, "broker", "--kafka-port", 0, "--data-dir", data)) {
            broker.awaitOutput("Kafka is at");
            String bootstrap = Files.readString(log("broker")).replaceAll("(?s).*Kafka is at (\\S+).*", "$1");
            double events = whole.eventCount();
            double sending = new Child(
                            log("send"),
                            LAUNCHER,
                            "send",
                            configFile,
                            eventsFile == null ? graph : eventsFile,
                            "--bootstrap",
                            bootstrap)
                    .finish();
            report("send: %.1f s, %,.0f events/s", sending, events / sending);
            if (partitions == 1 && parts.contains("bare")) {
                double bare = Child.ofClass(log("bare"), BareTopology.class, configFile, bootstrap)
                        .finish();
                report("bare topology: %.1f s, %,.0f events/s", bare, events / bare);
            }
            Callable<Child> start = () -> new Child(
                    log("run"),
                    LAUNCHER,
                    "run",
                    configFile,
                    "--bootstrap",
                    bootstrap,
                    "--data-dir",
                    data,
                    "--http-port",
                    0);
            try (Cluster cluster = new Cluster(config(partitions), bootstrap, Duration.ofSeconds(30));
                    ServiceRun run = new ServiceRun(cluster, start.call())) {
                double backfill = run.catchUp();
                report(
                        "backfill, %d partitions: %.1f s, %,.0f events/s, %d snapshots at most %.1f s apart, %.2f GB",
                        partitions,
                        backfill,
                        events / backfill,
                        run.snapshots(),
                        run.longestGapSeconds(),
                        run.process().peakGigabytes());
                if (partitions == 1 && parts.contains("refresh")) {
                    refresh(run, bootstrap, data);
                }
                if (partitions > 1) {
                    report(
                            "the largest shard: %.2f times an even share of state, %.2f of work",
                            run.imbalance()[0], run.imbalance()[1]);
                }
                if (parts.contains("restart")) {
                    report("from a start after kill -9 to a snapshot: %.1f s", run.restart(new Churn(whole), start));
                }
            } finally {
                if (verbose && Files.exists(log("run"))) {
                    System.err.print(Files.readString(log("run")));
                }
            }
        }
        Utils.delete(data.toFile());
    }

    private void refresh(ServiceRun run, String bootstrap, Path data) throws Exception {
        Churn churn = new Churn(whole);
        int events = (int) (whole.eventCount() / 1000);
        long before = run.publishedBytes();
        double[] seconds = run.refresh(churn, events, 20, Duration.ofSeconds(3));
        report("refresh after %,d events: median %.3f s, slowest %.3f s", events, seconds[10], seconds[19]);
        run.refresh(churn, events, rounds - 20, Duration.ZERO);
        double perRound = (double) (run.publishedBytes() - before) / rounds;
        report("refresh after 100 events: median %.3f s", run.refresh(churn, 100, 20, Duration.ofMillis(1100))[10]);

        Path out = folder.resolve("out.safetensors");
        report(
                "snapshot: %.1f s",
                new Child(log("snapshot"), LAUNCHER, "snapshot", configFile, "--bootstrap", bootstrap, "--out", out)
                        .finish());
        report(
                "published: %.2f MB a round, %.1f%% of a whole snapshot",
                perRound / 1e6, 100 * perRound / Files.size(out));
        double cpu = run.process().cpuSeconds();
        Thread.sleep(10_000);
        report("idle: %.1f%% of a core", 10 * (run.process().cpuSeconds() - cpu));
        report(
                "service: %.2f GB at its peak, %.2f GB in RocksDB",
                run.process().peakGigabytes(), gigabytesUnder(data.resolve("streams")));
    }

    private Config config(int partitions) {
        return ConfigSource.empty()
                .set("name", "bench")
                .set("partitions", Integer.toString(partitions))
                .resolve(whole.schema());
    }

    private Path log(String name) {
        return folder.resolve(name + ".log");
    }

    /** Files may come and go meanwhile. */
    static double gigabytesUnder(Path path) {
        File[] children = path.toFile().listFiles();
        return children == null
                ? path.toFile().length() / 1e9
                : Arrays.stream(children)
                        .mapToDouble(child -> gigabytesUnder(child.toPath()))
                        .sum();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
