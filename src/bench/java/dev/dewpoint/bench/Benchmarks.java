package dev.dewpoint.bench;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the commands and the service as whole processes. docs/performance.md explains each line. */
@Command(name = "bench/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {
    static final String LAUNCHER = "./dewpoint";

    private static final String OWN_PEER = "bench/peer";
    private static final int REPEATS = 3;

    @Option(names = "--papers", description = "The size of the generated graph: 2.6 nodes and 27 edges for each.")
    private int papers = 750_000;

    @Option(names = "--seed", description = "Of the generated graph.")
    private long seed;

    @Option(names = "--graph", description = "A graph file to use instead.")
    private Path graph;

    @Option(names = "--events", description = "The same graph as JSON Lines, to be sent in that order.")
    private Path eventsFile;

    @Option(names = "--peer", description = "A shell command that condenses $GRAPH into $OUT, to compare with.")
    private String peer = OWN_PEER + " \"$GRAPH\" \"$OUT\"";

    @Option(
            names = "--only",
            split = ",",
            description = "Which to run, of ${COMPLETION-CANDIDATES}. Ratios need both of their sides.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--memory", description = "The service's limit in the bounded runs.")
    private String memory = "1500m";

    @Option(
            names = "--rounds",
            description = "How many refreshes the published bytes are averaged over; the first 20 are timed.")
    private int rounds = 100;

    @Option(names = "--verbose", description = "Also prints the service's log.")
    private boolean verbose;

    @Option(
            names = "--soak",
            paramLabel = "MINUTES",
            description = "Instead of all else: steady churn on a graph of constant size.")
    private int soakMinutes;

    private Path folder;
    private Workload workload;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        if (rounds < 1) {
            System.err.println("--rounds: expected 1 or more");
            return 2;
        }
        folder = Files.createTempDirectory("dewpoint-bench");
        try {
            if (soakMinutes > 0) {
                Soak.run(folder, soakMinutes);
                return 0;
            }
            graph = graph == null ? GeneratedGraph.write(papers, seed, folder.resolve("graph.safetensors")) : graph;
            workload = new Workload(
                    folder,
                    new Input(graph.toString()).readGraph(schema -> schema, Progress.NONE),
                    eventsFile == null ? graph : eventsFile);
            report("graph: %,d events", workload.graph().eventCount());
            if (parts.contains(Part.START)) {
                startUp();
            }
            new ServiceBenchmarks(workload, parts, rounds, condense(), verbose).run(memory);
        } finally {
            Utils.delete(folder.toFile());
        }
        return 0;
    }

    private void startUp() throws Exception {
        for (int round = 0; round < REPEATS; round++) {
            double bare;
            try (Child child = Child.ofClass(
                    workload.log("bare"),
                    BareTopology.class,
                    workload.configFile(1),
                    Files.createDirectory(folder.resolve("start" + round)))) {
                bare = child.awaitOutput(BareTopology.DONE);
            }
            try (Child demo = new Child(workload.log("demo"), LAUNCHER, "demo", "--kafka-port", 0, "--http-port", 0)) {
                report(
                        "demo to its first snapshot: %.1f s; bare topology to its first output: %.1f s",
                        demo.awaitOutput("epoch"), bare);
            }
        }
    }

    /** Takes turns with the peer, and returns the peer's median seconds, or NaN if it was not chosen. */
    private double condense() throws Exception {
        Path out = folder.resolve("out.safetensors");
        if (parts.contains(Part.PEER) && peer.startsWith(OWN_PEER)) {
            // Its environment is made before the clock runs.
            new Child(workload.log("peer"), OWN_PEER, "--help").finish();
        }
        double[] ours = new double[REPEATS];
        double[] theirs = new double[REPEATS];
        for (int round = 0; round < REPEATS; round++) {
            ours[round] = time(Part.CONDENSE, LAUNCHER, "condense", graph, "--out", out);
            theirs[round] = time(Part.PEER, "env", "GRAPH=" + graph, "OUT=" + out, "sh", "-c", "exec " + peer);
        }
        if (parts.contains(Part.PEER)) {
            report("peer: median %.2f s", median(theirs));
        }
        if (parts.contains(Part.CONDENSE)) {
            report("condense: median %.2f s%s", median(ours), againstPeer(median(ours), median(theirs)));
        }
        return median(theirs);
    }

    private double time(Part part, Object... command) throws Exception {
        if (!parts.contains(part)) {
            return Double.NaN;
        }
        Child child = new Child(workload.log(part.toString()), command);
        double seconds = child.finish();
        report("%s: %.2f s, %s", part, seconds, child.peak());
        return seconds;
    }

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static String againstPeer(double seconds, double peerSeconds) {
        return ratio(peerSeconds / seconds, "the peer's speed");
    }

    /** Empty where one side was not measured. */
    static String ratio(double ratio, String of) {
        return Double.isNaN(ratio) ? "" : String.format(Locale.ROOT, " (%.2fx %s)", ratio, of);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
