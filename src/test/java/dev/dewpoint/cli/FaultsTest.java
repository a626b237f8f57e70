package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real instances on a real broker, all in processes on loopback, which are killed while events flow. */
class FaultsTest {
    private static final boolean LONG = "long".equals(System.getProperty("faults"));
    private static final long SEED = Long.getLong("faults.seed", 0);

    /** For the long form: a folder with a config.yaml and events.jsonl to use, where the last snapshot is left. */
    private static final String GIVEN = System.getProperty("faults.folder");

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final List<Launched> children = new ArrayList<>();
    private final Deque<Event> unsent = new ArrayDeque<>();
    private Cluster cluster;
    private EventSender sender;
    private Witness witness;
    private int burst;

    @TempDir
    private Path folder;

    @AfterEach
    void stop() {
        children.forEach(Launched::close);
    }

    @Test
    @Timeout(value = 25, unit = TimeUnit.MINUTES)
    void everySnapshotIsExactWhateverFails() throws Exception {
        int kills = LONG ? 30 : 2;
        int brokerKills = LONG ? 3 : 1;
        Config config = load();
        burst = unsent.size() / (3 * (kills + brokerKills + 8));
        Path file = Run.writeConfig(config, folder.resolve("config.yaml"));
        int port = Port.orPreferred(null, 0);
        String bootstrap = "127.0.0.1:" + port;
        Launched broker = child("broker", "broker", "--kafka-port", port).start();
        List<Launched> instances = IntStream.range(0, LONG ? 3 : 2)
                .mapToObj(index -> child(
                        "instance" + index,
                        "run",
                        file,
                        "--bootstrap",
                        bootstrap,
                        "--http-port",
                        0,
                        "--set",
                        "kafka.num.standby.replicas=1"))
                .toList();
        try (Cluster connected = new Cluster(config, bootstrap, Duration.ofSeconds(90))) {
            cluster = connected;
            cluster.createServiceTopics();
            sender = new EventSender(cluster);
            witness = new Witness(cluster);
            for (Launched instance : instances) {
                survive("joining", () -> instance.start());
            }
            for (int round = 0; round < kills; round++) {
                Launched victim = instances.get(random.nextInt(instances.size()));
                survive("kill -9", () -> restart(victim));
                if (round < brokerKills) {
                    survive("a broker's kill -9", () -> restart(broker));
                }
            }
            if (LONG) {
                survive("a pause beyond the transaction timeout", () -> {
                    instances.get(0).signal("STOP");
                    Thread.sleep(15_000);
                    instances.get(0).signal("CONT");
                    return null;
                });
            }
            survive("a wiped state folder", () -> {
                instances.get(1).end("KILL");
                Utils.delete(folder.resolve("instance1").toFile());
                return instances.get(1).start();
            });
            for (Launched instance : instances.subList(1, instances.size())) {
                survive("leaving", () -> {
                    instance.end("TERM");
                    return null;
                });
            }
            feed(unsent.size());
            catchUp("the end");
            if (GIVEN != null) {
                Run.of(
                                "snapshot",
                                file,
                                "--bootstrap",
                                bootstrap,
                                "--out",
                                Path.of(GIVEN, "snapshot.safetensors"),
                                "--members",
                                Path.of(GIVEN, "members.csv"))
                        .succeeds();
            }
            witness.close();
            sender.close();
            witness.checkAll();
            System.out.println("All " + witness.seen() + " snapshots were exact");
        }
    }

    private Config load() throws IOException {
        ConfigSource source = GIVEN == null ? ConfigSource.empty() : ConfigSource.ofFile(Path.of(GIVEN, "config.yaml"));
        source.set("name", "faults").set("partitions", "4").set("publish", "{interval: 0, members: true}");
        if (GIVEN == null) {
            EvolvingGraph graph = new EvolvingGraph(SEED, 8, unsent::add);
            for (int round = 0; round < 10; round++) {
                graph.grow(60);
                graph.churn(2000);
            }
            return source.set("condense.ratio", "0.05").resolve(EvolvingGraph.schema(8));
        }
        Config config = source.resolve();
        new Input(Path.of(GIVEN, "events.jsonl").toString())
                .readEvents(
                        config.schema(), ArrayList<Event>::new, List::add, unsent::addAll, Lines.FAIL, Progress.NONE);
        return config;
    }

    /** The fault strikes at a random moment of an epoch. More events follow before and after it. */
    private void survive(String name, Callable<?> fault) throws Exception {
        feed(burst);
        Thread.sleep(random.nextInt(300));
        feed(burst);
        Thread.sleep(random.nextInt(50));
        long start = System.nanoTime();
        fault.call();
        feed(burst);
        catchUp(name);
        System.out.printf("Caught up %.1f s after %s%n", (System.nanoTime() - start) / 1e9, name);
    }

    private void feed(int events) {
        EventWriter writer = new EventWriter(cluster.config().schema());
        for (int sent = 0; sent < events; sent++) {
            Event event = unsent.remove();
            sender.send(new EventSender.Keyed(writer.key(event), writer.value(event)));
        }
        sender.flush();
    }

    private void catchUp(String after) throws Exception {
        long sent = sender.flush();
        for (long start = System.nanoTime(); witness.covered().sum() < sent; Thread.sleep(20)) {
            for (Launched child : children) {
                child.check();
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("with the seed %d, the wait for snapshots after %s", SEED, after)
                    .isLessThan(Duration.ofMinutes(3));
        }
    }

    private static Launched restart(Launched child) throws Exception {
        child.end("KILL");
        return child.start();
    }

    private Launched child(String name, Object... args) {
        children.add(new Launched(
                folder.resolve(name + ".log"),
                Stream.concat(Stream.of(args), Stream.of("--data-dir", folder.resolve(name)))
                        .toArray()));
        return children.get(children.size() - 1);
    }
}
