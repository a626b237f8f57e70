package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.math.KMeans;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CondenserTest {
    @Test
    void theMixHasTheCorrelationWithinRowsWhateverTheUnitsAndOutliers() {
        Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(3));
        SplittableRandom random = new SplittableRandom(0);
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 4000; id++) {
            // The classes differ in the first two columns alike, which is no correlation within a row.
            double shared = random.nextGaussian();
            float[] features = {
                (float) (100 * (id % 2) + shared),
                (float) (1e6 * (100 * (id % 2) - shared + 0.1 * random.nextGaussian())),
                id == 7 ? 1e30f : (float) random.nextGaussian()
            };
            events.add(new Event.Node(0, "n" + id, features, false));
            events.add(new Event.Label("n" + id, new int[] {id % 2}, Split.TRAIN, false));
        }
        byte[] mix = loaded(config, events).condense(0, Progress.NONE).mix(0);
        IntUnaryOperator value = at -> Byte.toUnsignedInt(mix[at]) - Snapshot.MIX_ZERO;
        // Each line's first value is its column's correlation with the first, times the line's length.
        assertThat(value.applyAsInt(3)).isEqualTo(-127);
        assertThat(Math.abs(value.applyAsInt(4))).isLessThan(40);
        assertThat(Math.abs(value.applyAsInt(6))).isLessThan(15);
    }

    private static final Config CONFIG =
            ConfigSource.empty().set("condense.ratio", "0.05").resolve(EvolvingGraph.schema(24));
    private static final List<Event> EVENTS = new ArrayList<>();

    @BeforeAll
    static void generate() {
        EvolvingGraph graph = new EvolvingGraph(3, 24, EVENTS::add);
        graph.grow(6000);
        graph.churn(5000);
    }

    @Test
    void keepsThePromisesAndUsesTheBudget() {
        Condenser condenser = loaded(CONFIG, EVENTS);
        Snapshot snapshot = condenser.condense(0, Progress.NONE);
        NaiveGraph graph = new NaiveGraph(CONFIG.schema(), EVENTS);
        Promises.check(graph, CONFIG.condense(), snapshot, condenser.members());
        assertThat((double) snapshot.rowCount())
                .isGreaterThan(0.97 * 0.05 * graph.nodes().size());
    }

    @Test
    void authorsOfOneFieldShareRows() {
        Condenser condenser = loaded(CONFIG, EVENTS);
        condenser.condense(0, Progress.NONE);
        Map<Integer, int[]> fieldsByRow = new HashMap<>();
        condenser.members().forEach((type, id, row) -> {
            if (type == 1) {
                fieldsByRow.computeIfAbsent(row, unused -> new int[8])[Integer.parseInt(id) % 8]++;
            }
        });
        double inMajority = fieldsByRow.values().stream()
                .mapToInt(fields -> Arrays.stream(fields).max().orElseThrow())
                .sum();
        // Chance gives a little over an eighth.
        assertThat(inMajority
                        / fieldsByRow.values().stream()
                                .flatMapToInt(Arrays::stream)
                                .sum())
                .isGreaterThan(0.8);
    }

    @Test
    void theSeedAloneDecidesTheResult() throws Exception {
        byte[] expected = condense(CONFIG, EVENTS);
        for (int threads : new int[] {1, 5}) {
            ForkJoinPool pool = new ForkJoinPool(threads);
            assertThat(pool.submit(() -> condense(CONFIG, EVENTS)).get()).isEqualTo(expected);
            pool.shutdown();
        }
        Config reseeded =
                ConfigSource.empty().set("condense", "{ratio: 0.05, seed: 1}").resolve(CONFIG.schema());
        assertThat(sizes(condense(reseeded, EVENTS))).isNotEqualTo(sizes(expected));
    }

    @Test
    void validationAndTestLabelsChangeNothing() {
        List<Event> changed = new ArrayList<>(List.of(new Event.Label("unknown", new int[] {1}, Split.TEST, false)));
        for (Event event : EVENTS) {
            changed.add(
                    event instanceof Event.Label label && label.split() != Split.TRAIN
                            ? new Event.Label(label.id(), new int[] {0}, Split.VAL, false)
                            : event);
        }
        assertThat(condense(CONFIG, changed)).isEqualTo(condense(CONFIG, EVENTS));
    }

    @Test
    void shiftingAndScalingColumnsLeavesTheClustersAsGood() {
        List<Event> rescaled = new ArrayList<>();
        for (Event event : EVENTS) {
            if (event instanceof Event.Node node && !node.delete()) {
                float[] values = Packed.unpack(node.features(), 24).clone();
                for (int column = 0; column < values.length; column++) {
                    values[column] = values[column] * (float) Math.pow(10, column % 6) + (column % 4 == 1 ? 1e5f : 0);
                }
                rescaled.add(new Event.Node(node.type(), node.id(), Packed.of(values, 0, 24), false));
            } else {
                rescaled.add(event);
            }
        }
        assertThat(explainedVariance(rescaled)).isGreaterThan(0.97 * explainedVariance(EVENTS));
    }

    @Test
    void aRareClassGetsSeveralRows() {
        List<Event> events = new ArrayList<>(EVENTS);
        // Each class has 750 papers, and the last keeps 27 labels, of 5,277 in all.
        IntStream.range(0, 6000)
                .forEach(paper -> events.add(new Event.Label(
                        Integer.toString(paper),
                        new int[] {paper % 8},
                        Split.TRAIN,
                        paper % 8 == 7 && paper >= 27 * 8)));
        List<Row> rows = loaded(CONFIG, events).condense(0, Progress.NONE).rows(0);
        assertThat(rows.stream()
                        .filter(row -> Packed.unpack(row.classShares(), 8)[7] == 1)
                        .count())
                .isBetween(5L, 15L);
    }

    @Test
    void thePapersBudgetsFollowItsEquations() {
        NaiveGraph graph = new NaiveGraph(CONFIG.schema(), EVENTS);
        long training = graph.nodes().keySet().stream()
                .filter(node -> graph.trainingClasses(node) != null)
                .count();
        Config config = ConfigSource.empty()
                .set("condense", "{method: hgc-rc, ratio: 0.01}")
                .resolve(CONFIG.schema());
        Snapshot snapshot = loaded(config, EVENTS).condense(0, Progress.NONE);
        assertThat(snapshot.rows(0)).hasSize((int) (training / 100));
        assertThat(snapshot.rows(1)).hasSize((int) (snapshot.header().nodes().get("author") / 100));
    }

    /** The share of the authors' original features' variance that lies between the rows which these events give. */
    private static double explainedVariance(List<Event> events) {
        Condenser condenser = loaded(CONFIG, events);
        condenser.condense(0, Progress.NONE);
        Map<NaiveGraph.Node, float[]> original = new NaiveGraph(CONFIG.schema(), EVENTS).nodes();
        Map<Integer, List<float[]>> rows = new HashMap<>();
        condenser.members().forEach((type, id, row) -> {
            if (type == 1) {
                rows.computeIfAbsent(row, unused -> new ArrayList<>()).add(original.get(new NaiveGraph.Node(type, id)));
            }
        });
        double between = 0;
        double all = 0;
        for (List<float[]> members : rows.values()) {
            float[] mean = KMeans.mean(members.toArray(new float[0][]));
            between += (double) members.size() * Vectors.dot(mean, mean);
            all += members.stream()
                    .mapToDouble(values -> Vectors.dot(values, values))
                    .sum();
        }
        return between / all;
    }

    private static int[] sizes(byte[] file) {
        return TensorReader.of(file).get("size/author", Dtype.I64).readInts();
    }

    private static byte[] condense(Config config, List<Event> events) {
        return SnapshotFile.toBytes(loaded(config, events).condense(0, Progress.NONE));
    }

    private static Condenser loaded(Config config, List<Event> events) {
        EventBatch batch = new EventBatch(config.schema(), 1);
        events.forEach(batch::add);
        Condenser condenser = new Condenser(config);
        condenser.apply(batch.take().get(0));
        return condenser;
    }
}
