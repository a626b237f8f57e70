package dev.dewpoint.bench;

import static dev.dewpoint.bench.Benchmarks.LAUNCHER;
import static dev.dewpoint.bench.Benchmarks.againstPeer;
import static dev.dewpoint.bench.Benchmarks.median;
import static dev.dewpoint.bench.Benchmarks.report;

import dev.dewpoint.kafka.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The benchmarks that need a broker. Each run starts from a copy of the broker as {@code send} left it. */
final class ServiceBenchmarks {
    private static final int TIMED_ROUNDS = 20;
    private static final Setup PLAIN = new Setup("1 shard", 1, List.of(), Part.BACKFILL, Part.REFRESH, Part.RESTART);

    private final Workload workload;
    private final Set<Part> parts;
    private final int rounds;
    private final double peerSeconds;
    private final boolean verbose;
    private final double events;
    private final Map<String, Double> plainResults = new HashMap<>();

    private record Setup(
            String name, int partitions, List<String> options, Part backfill, Part refresh, Part restart) {}

    private interface BrokerTask {
        void run(String bootstrap) throws Exception;
    }

    ServiceBenchmarks(Workload workload, Set<Part> parts, int rounds, double peerSeconds, boolean verbose) {
        this.workload = workload;
        this.parts = parts;
        this.rounds = rounds;
        this.peerSeconds = peerSeconds;
        this.verbose = verbose;
        events = (double) workload.graph().eventCount();
    }

    void run(String memory) throws Exception {
        if (parts.contains(Part.SEND)) {
            sent(1);
        }
        if (parts.contains(Part.BARE)) {
            withSentEvents(1, bootstrap -> {
                double seconds = Child.ofClass(
                                workload.log("bare"), BareTopology.class, workload.configFile(1), bootstrap)
                        .finish();
                report("bare topology: %.1f s, %,.0f events/s", seconds, events / seconds);
            });
        }
        for (Setup setup : List.of(
                PLAIN,
                new Setup(
                        "1 shard in " + memory,
                        1,
                        List.of("--memory", memory),
                        Part.BOUNDED,
                        Part.BOUNDED_REFRESH,
                        Part.BOUNDED_RESTART),
                new Setup("4 shards", 4, List.of(), Part.SHARDED, Part.SHARDED_REFRESH, Part.SHARDED_RESTART))) {
            if (Stream.of(setup.backfill(), setup.refresh(), setup.restart()).anyMatch(parts::contains)) {
                withSentEvents(setup.partitions(), bootstrap -> serve(setup, bootstrap));
            }
        }
    }

    /** The folder of a stopped broker that holds the events. They are sent on first use. */
    private Path sent(int partitions) throws Exception {
        Path data = workload.folder().resolve("sent" + partitions);
        if (!Files.exists(data)) {
            try (Broker broker = Broker.start(data, workload.log("broker"))) {
                double seconds = new Child(
                                workload.log("send"),
                                LAUNCHER,
                                "send",
                                workload.configFile(partitions),
                                workload.input(),
                                "--bootstrap",
                                broker.bootstrap())
                        .finish();
                report("send, partitions %d: %.1f s, %,.0f events/s", partitions, seconds, events / seconds);
            }
        }
        return data;
    }

    private void withSentEvents(int partitions, BrokerTask task) throws Exception {
        Path data = workload.folder().resolve("broker");
        Broker.copy(sent(partitions), data);
        try (Broker broker = Broker.start(data, workload.log("broker"))) {
            task.run(broker.bootstrap());
        }
        Utils.delete(data.toFile());
    }

    private void serve(Setup setup, String bootstrap) throws Exception {
        Path state = workload.folder().resolve("state");
        Path log = workload.log("run");
        List<Object> command = new ArrayList<>(List.of(
                LAUNCHER,
                "run",
                workload.configFile(setup.partitions()),
                "--bootstrap",
                bootstrap,
                "--data-dir",
                state,
                "--http-port",
                0));
        command.addAll(setup.options());
        Callable<Child> start = () -> new Child(log, command.toArray());
        Churn churn = new Churn(workload.graph());
        try (Cluster cluster = new Cluster(workload.config(setup.partitions()), bootstrap, Duration.ofSeconds(30));
                ServiceRun run = new ServiceRun(cluster, start.call())) {
            backfill(setup, run);
            reportFootprint(setup, "the backfill", run, state);
            if (parts.contains(setup.refresh())) {
                refresh(setup, run, churn, bootstrap);
                reportFootprint(setup, "the refreshes", run, state);
            }
            if (parts.contains(setup.restart())) {
                reportTime(setup, "from a start after kill -9 to a snapshot", run.restart(churn, start));
                reportFootprint(setup, "the restart", run, state);
            }
        } finally {
            if (verbose && Files.exists(log)) {
                System.err.print(Files.readString(log));
            }
        }
        Utils.delete(state.toFile());
    }

    private void backfill(Setup setup, ServiceRun run) throws Exception {
        double seconds = run.catchUp();
        reportTime(setup, "backfill", seconds);
        report(
                "  %,.0f events/s, %d snapshots at most %.1f s apart",
                events / seconds, run.snapshots(), run.longestGapSeconds());
        if (setup.partitions() > 1) {
            report(
                    "  the largest shard: %.2f times an even share of state, %.2f of work",
                    run.imbalance()[0], run.imbalance()[1]);
        }
    }

    private void refresh(Setup setup, ServiceRun run, Churn churn, String bootstrap) throws Exception {
        int burst = (int) (events / 1000);
        int timed = Math.min(rounds, TIMED_ROUNDS);
        long before = run.publishedBytes();
        timeRefreshes(setup, burst, run.refresh(churn, burst, timed, Duration.ofSeconds(3)));
        run.refresh(churn, burst, rounds - timed, Duration.ZERO);
        double perRound = (double) (run.publishedBytes() - before) / rounds;
        timeRefreshes(setup, 100, run.refresh(churn, 100, timed, Duration.ofMillis(1100)));

        Path out = workload.folder().resolve("out.safetensors");
        reportTime(
                setup,
                "snapshot",
                new Child(
                                workload.log("snapshot"),
                                LAUNCHER,
                                "snapshot",
                                workload.configFile(setup.partitions()),
                                "--bootstrap",
                                bootstrap,
                                "--out",
                                out)
                        .finish());
        report(
                "  published: %.2f MB a round, %.1f%% of a whole snapshot",
                perRound / 1e6, 100 * perRound / Files.size(out));
        double cpu = run.process().cpuSeconds();
        Thread.sleep(10_000);
        report("  idle: %.1f%% of a core", 10 * (run.process().cpuSeconds() - cpu));
    }

    private void timeRefreshes(Setup setup, int burst, double[] seconds) {
        reportTime(setup, String.format(Locale.ROOT, "median refresh after %,d events", burst), median(seconds));
        report("  the slowest: %.3f s", Arrays.stream(seconds).max().orElseThrow());
    }

    private void reportTime(Setup setup, String what, double seconds) {
        report(
                "%s, %s: %.3f s%s%s",
                setup.name(), what, seconds, againstPeer(seconds, peerSeconds), againstPlain(setup, what, seconds));
    }

    private void reportFootprint(Setup setup, String stage, ServiceRun run, Path state) {
        Child.Memory peak = run.process().peak();
        double disk = Folders.gigabytesUnder(state);
        report(
                "%s, after %s: peak memory %.2f GB%s, anonymous %.2f GB%s, state folder %.2f GB%s",
                setup.name(),
                stage,
                peak.whole(),
                againstPlain(setup, "memory after " + stage, peak.whole()),
                peak.anonymous(),
                againstPlain(setup, "anonymous memory after " + stage, peak.anonymous()),
                disk,
                againstPlain(setup, "disk after " + stage, disk));
    }

    /** The plain run comes first, and its results are kept for the others to be compared with. */
    private String againstPlain(Setup setup, String what, double value) {
        if (setup.equals(PLAIN)) {
            plainResults.put(what, value);
            return "";
        }
        return Benchmarks.ratio(value / plainResults.getOrDefault(what, Double.NaN), "that of " + PLAIN.name());
    }
}
