package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.config.StoredConfig;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.testing.RandomHistory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories, from an empty graph up and back down to empty, through 1 to 4 shards that crash now and then. */
@Timeout(300)
class PromisesTest {
    private static final int SEEDS = Integer.getInteger("seeds", 48);

    static LongStream seeds() {
        return LongStream.range(0, SEEDS);
    }

    static LongStream fewSeeds() {
        return LongStream.range(0, SEEDS / 12);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void smallGraphsKeepEveryPromise(long seed) {
        run(new RandomHistory(seed, 1 + (int) (seed % 4), 10 + (int) (seed * 7 % 90), 0.012, 0.1, 0.3, 1), seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("fewSeeds")
    void graphsWhoseCellsSplitAndDissolveKeepEveryPromise(long seed) {
        int deltas = run(new RandomHistory(seed + 1000, 1 + (int) (seed % 4), 1500, 0.6, 0.9), seed);
        assertThat(deltas).as("deltas among the snapshots checked").isPositive();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("fewSeeds")
    void aRollingRestartMayAddATypeARelationAndAClass(long seed) {
        RandomHistory history = new RandomHistory(seed, 1 + (int) (seed % 4), 80, 0.2);
        Schema full = history.config().schema();
        // The new class is listed first, and the state has it last.
        List<String> listed =
                Stream.concat(Stream.of("new"), full.classes().stream()).toList();
        Config wanted = ConfigSource.ofText(
                        "grown", Tree.toJson(history.config().settings()))
                .set("nodes.extra", "{}")
                .set("relations.added", "{from: extra, to: " + full.targetName() + "}")
                .set("target.classes", listed.toString())
                .resolve();
        Config grown = StoredConfig.continuing(Tree.parseJson(Tree.toJson(StoredConfig.of(history.config()))), wanted);
        try (Simulation simulation = new Simulation(history.config(), seed)) {
            simulation.send(history.growth());
            simulation.stumble(0);
            simulation.reconfigure(grown);
            for (int shard = 0; shard < grown.partitions(); shard++) {
                String id = Integer.toString(shard);
                simulation.send(List.of(
                        new Event.Node(0, id, Packed.EMPTY, false),
                        new Event.Edge(3, id, id, "", false),
                        new Event.Node(full.types().size(), id, Packed.EMPTY, false),
                        new Event.Edge(full.relations().size(), id, id, "", false),
                        new Event.Label(id, new int[] {full.classes().size()}, Split.TRAIN, false)));
                simulation.stumble(0);
                simulation.task(shard).crash();
            }
            simulation.settle();
            assertThat(simulation.snapshot().schema().classes()).isEqualTo(listed);
            assertThat(simulation.snapshot().rows(full.types().size())).isNotEmpty();
        }
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 2})
    void largeRowsStayExactWhileSingleMembersChange(int shards) {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 0, members: true}")
                .set("partitions", Integer.toString(shards))
                .set("condense.ratio", "0.001")
                .resolve(EvolvingGraph.schema(16));
        SplittableRandom random = new SplittableRandom(shards);
        IntFunction<Event> node = id -> {
            float[] features = new float[16];
            // Outliers come and go, and must leave no trace.
            float scale = random.nextInt(20) == 0 ? 1e12f : 1;
            IntStream.range(0, 16).forEach(at -> features[at] = scale * (1 + random.nextFloat()));
            return new Event.Node(0, "n" + id, features, false);
        };
        try (Simulation simulation = new Simulation(config, 0)) {
            for (int id = 0; id < 700; id++) {
                simulation.send(List.of(node.apply(id), new Event.Label("n" + id, new int[] {0}, Split.TRAIN, false)));
            }
            for (int round = 0; round < 60; round++) {
                simulation.settle();
                simulation.send(List.of(
                        node.apply(random.nextInt(700)),
                        new Event.Node(0, "n" + random.nextInt(700), Packed.EMPTY, round % 3 == 0)));
            }
            simulation.settle();
            assertThat(simulation.snapshot().rows(0)).anyMatch(row -> row.size() >= 128 * shards);
        }
    }

    @Test
    void storedStateLevelsOffUnderSteadyChurn() {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 0, members: true}")
                .set("condense.ratio", "0.05")
                .resolve(EvolvingGraph.schema(16));
        try (Simulation simulation = new Simulation(config, 0)) {
            long[] stored = new long[150];
            for (int round = 0; round < stored.length; round++) {
                simulation.send(visitors(round, false));
                simulation.send(round > 0 ? visitors(round - 1, true) : List.of());
                simulation.settle();
                // The keys of recent records level off too, but only after far more than these.
                stored[round] = simulation.storedBytes("table/recent-keys");
            }
            // The size rises and falls as logs are swept, so sums over many rounds are compared.
            assertThat(Arrays.stream(stored, 100, 150).sum())
                    .isLessThan((long) (1.2 * Arrays.stream(stored, 10, 60).sum()));
        }
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void aGraphThatHasShrunkIsStoredAsASmallOne(int shards) {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 0, members: true}")
                .set("partitions", Integer.toString(shards))
                .resolve(EvolvingGraph.schema(16));
        long[] stored = new long[2];
        for (int crowd = 0; crowd < 2; crowd++) {
            try (Simulation simulation = new Simulation(config, 0)) {
                for (boolean delete : List.of(false, true)) {
                    IntStream.range(1, 40 * crowd).forEach(round -> simulation.send(visitors(round, delete)));
                    simulation.send(visitors(0, false));
                    simulation.settle();
                }
                simulation.task(0).crash();
                simulation.settle();
                stored[crowd] = simulation.storedBytes("table/recent-keys");
            }
        }
        assertThat(stored[1]).isLessThan(3 * stored[0]);
    }

    /** Nodes, edges and labels under ids that no other round uses. */
    private static List<Event> visitors(int round, boolean delete) {
        List<Event> events = new ArrayList<>();
        for (int index = 0; index < 200; index++) {
            String id = round + "-" + index;
            events.add(new Event.Node(0, id, new float[] {0, index, 1, round + 1}, delete));
            events.add(new Event.Label(id, new int[] {index % 8}, Split.TRAIN, delete));
            events.add(new Event.Edge(2, id, round + "-" + index % 20, "e" + round, delete));
        }
        return events;
    }

    /** Returns how many of the snapshots were deltas. */
    private static int run(RandomHistory history, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Event> events = history.events();
        try (Simulation simulation = new Simulation(history.config(), seed)) {
            simulation.settle();
            assertThat(simulation.snapshot().rowCount()).isZero();
            for (int from = 0; from < events.size(); ) {
                // Single events and large batches take different paths.
                int to = Math.min(
                        events.size(), from + 1 + random.nextInt(random.nextBoolean() ? 10 : events.size() / 6));
                simulation.send(events.subList(from, to));
                simulation.stumble(0.2);
                if (random.nextInt(3) > 0) {
                    simulation.settle();
                }
                from = to;
            }
            simulation.settle();
            assertThat(simulation.snapshot().rowCount()).isZero();
            return simulation.deltas();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("with the seed " + seed + ": " + e.getMessage(), e);
        }
    }
}
