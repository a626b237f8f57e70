package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.Loss;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Passes;
import dev.dewpoint.learn.model.Recipe;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Trains on a snapshot or on real nodes, for the same steps, and always validates and tests on the whole graph. */
public final class Evaluation {
    private static final int HELD_OUT_EVERY = 5;

    /** Of larger splits, a fixed random part is scored. More would take longer than training, and tell little more. */
    private static final int MAX_VALIDATION_NODES = 8192;

    private static final int MAX_TEST_NODES = 50_000;

    private final WholeGraph graph;
    private final MeanGraph means;
    private final Trainer trainer;
    private final Loss loss;
    private final int[] trainingNodes;
    private final int[] testNodes;
    private final View withEdges;

    /** One training run. */
    public record Trial(Score score, Size size, long steps, double trainingSeconds) {}

    /** The graph as a model reads it, to some number of hops. */
    private record View(RealNodes nodes, List<MiniBatch> validation, List<MiniBatch> test) {}

    /** {@code graph} must have training, validation and test nodes. */
    public Evaluation(WholeGraph graph, Trainer trainer) {
        this.graph = graph;
        this.trainer = trainer;
        for (Split split : Split.values()) {
            if (nodes(graph, split).length == 0) {
                throw new Refusal("the graph has no labels of the split " + split.spelling()
                        + ", and evaluating needs all three");
            }
        }
        means = MeanGraph.of(graph);
        loss = Loss.of(graph.schema());
        trainingNodes = nodes(graph, Split.TRAIN);
        testNodes = someOf(nodes(graph, Split.TEST), MAX_TEST_NODES, 0);
        withEdges = view(Metapaths.HOPS);
    }

    /** Where a graph has no validation nodes, as the benchmark's have not, every fifth training node becomes one. */
    public static WholeGraph withValidation(WholeGraph graph) {
        return nodes(graph, Split.VAL).length > 0
                ? graph
                : holdingOut(graph, graph.splits().clone());
    }

    /** Trains on the training labels alone: every fifth of them picks the pass. */
    static SeHgnn trainAlone(WholeGraph graph, Trainer trainer, long seed) {
        @Nullable
        Split[] splits = Arrays.stream(graph.splits())
                .map(split -> split == Split.TRAIN ? split : null)
                .toArray(Split[]::new);
        WholeGraph divided = holdingOut(graph, splits);
        if (nodes(divided, Split.VAL).length == 0) {
            throw new Refusal("an encoder needs at least " + HELD_OUT_EVERY + " training labels");
        }
        RealNodes real = new RealNodes(graph, MeanGraph.of(graph), Metapaths.HOPS);
        int[] training = nodes(divided, Split.TRAIN);
        return trainer.train(
                new Passes(Recipe.of(training.length), inFreshOrder(real, training)),
                validation(divided, real),
                Loss.of(graph.schema()),
                seed);
    }

    private static WholeGraph holdingOut(WholeGraph graph, @Nullable Split[] splits) {
        int[] training = nodes(graph, Split.TRAIN);
        for (int at = HELD_OUT_EVERY - 1; at < training.length; at += HELD_OUT_EVERY) {
            splits[training[at]] = Split.VAL;
        }
        return new WholeGraph(graph.schema(), graph.features(), graph.edges(), graph.classes(), splits);
    }

    /** The steps of a training that does not stop early. */
    public long mostSteps() {
        return (long) trainer.passes() * recipe(graph).stepsPerPass;
    }

    public int testNodeCount() {
        return testNodes.length;
    }

    /** Of answering with the training nodes' class shares, whatever the node. */
    public Trial ofConstant() {
        RealNodes real = withEdges.nodes();
        return new Trial(
                Score.ofConstant(real.targets(trainingNodes), real.targets(testNodes), loss), Size.NOTHING, 0, 0);
    }

    public Trial ofWholeGraph(long seed) {
        return trial(() -> inFreshOrder(withEdges.nodes(), trainingNodes), withEdges, Size.of(graph), seed);
    }

    /** On {@code count} random training nodes, with their real neighbourhoods. */
    public Trial ofRandomSample(int count, long seed) {
        int[] sample = someOf(trainingNodes, count, Seeds.mix(seed, "sample"));
        Size size = Size.around(graph, sample, Metapaths.HOPS);
        return trial(() -> again(withEdges.nodes().kept(sample)), withEdges, size, seed);
    }

    /** On all training nodes' own features. The model is scored without edges too. */
    public Trial ofNoEdges(long seed) {
        View alone = view(0);
        return trial(
                () -> inFreshOrder(alone.nodes(), trainingNodes), alone, Size.around(graph, trainingNodes, 0), seed);
    }

    public Trial ofSnapshot(Path file, CondensedGraph.Training training, long seed) throws IOException {
        long bytes = Files.size(file);
        return with(file, small -> {
            Size size = new Size(small.rowCount(), small.trainingRowCount(), small.edgeCount(), bytes);
            return trial(() -> small.examples(training), withEdges, size, seed);
        });
    }

    /** A snapshot's rows per node of the graph. */
    public double ratioOf(Path file) throws IOException {
        return with(file, small -> (double) small.rowCount() / nodeCount(graph));
    }

    private <T> T with(Path file, Function<CondensedGraph, T> use) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return use.apply(new CondensedGraph(TensorReader.of(channel), graph.schema()));
        } catch (Refusal e) {
            throw e.at(file);
        }
    }

    public static long nodeCount(WholeGraph graph) {
        return graph.features().stream().mapToLong(FeatureRows::count).sum();
    }

    public static Recipe recipe(WholeGraph graph) {
        return Recipe.of(nodes(graph, Split.TRAIN).length);
    }

    private View view(int hops) {
        RealNodes real = new RealNodes(graph, means, hops);
        return new View(real, validation(graph, real), real.kept(testNodes));
    }

    private Trial trial(
            Supplier<Function<SplittableRandom, List<MiniBatch>>> examples, View view, Size size, long seed) {
        long start = System.nanoTime();
        Passes passes = new Passes(recipe(graph), examples.get());
        try (SeHgnn model = trainer.train(passes, view.validation(), loss, seed)) {
            double seconds = (System.nanoTime() - start) / 1e9;
            return new Trial(Score.of(model, view.test(), loss), size, passes.steps(), seconds);
        }
    }

    private static List<MiniBatch> validation(WholeGraph graph, RealNodes real) {
        return real.kept(someOf(nodes(graph, Split.VAL), MAX_VALIDATION_NODES, 0));
    }

    private static Function<SplittableRandom, List<MiniBatch>> inFreshOrder(RealNodes real, int[] nodes) {
        return random -> real.miniBatches(someOf(nodes, nodes.length, random.nextLong()));
    }

    private static Function<SplittableRandom, List<MiniBatch>> again(List<MiniBatch> miniBatches) {
        return random -> miniBatches;
    }

    /** Up to {@code count} of them, in random order. */
    private static int[] someOf(int[] nodes, int count, long seed) {
        return Arrays.copyOf(IntArrays.shuffle(nodes.clone(), new Random(seed)), Math.min(count, nodes.length));
    }

    static int[] nodes(WholeGraph graph, Split split) {
        return IntStream.range(0, graph.splits().length)
                .filter(node -> graph.splits()[node] == split)
                .toArray();
    }
}
