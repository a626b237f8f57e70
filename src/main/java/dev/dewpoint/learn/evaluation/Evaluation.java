package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.Loss;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Trains on a snapshot or on the whole graph, and always validates and tests on the whole graph. */
public final class Evaluation {
    public static final String WHOLE_GRAPH = "whole graph";

    private static final int HELD_OUT_EVERY = 5;

    private final WholeGraph graph;
    private final MeanGraph means;
    private final Trainer trainer;
    private final Loss loss;
    private final List<MiniBatch> validation;
    private final List<MiniBatch> test;

    /** One training run, with the size of what it trained on. */
    public record Trial(Score score, long rows, long trainingRows, long edges, double trainingSeconds) {}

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
        validation = miniBatches(graph, means, Split.VAL);
        test = miniBatches(graph, means, Split.TEST);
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
        MeanGraph means = MeanGraph.of(graph);
        List<MiniBatch> examples = miniBatches(divided, means, Split.TRAIN);
        return trainer.train(random -> examples, miniBatches(divided, means, Split.VAL), Loss.of(graph.schema()), seed);
    }

    private static WholeGraph holdingOut(WholeGraph graph, @Nullable Split[] splits) {
        int[] training = nodes(graph, Split.TRAIN);
        for (int at = HELD_OUT_EVERY - 1; at < training.length; at += HELD_OUT_EVERY) {
            splits[training[at]] = Split.VAL;
        }
        return new WholeGraph(graph.schema(), graph.features(), graph.edges(), graph.classes(), splits);
    }

    public Trial ofWholeGraph(long seed) {

        long edges = means.means().stream()
                .mapToLong(direction -> direction.sources().length)
                .sum();
        return trial(this::wholeExamples, nodeCount(), nodes(graph, Split.TRAIN).length, edges, seed);
    }

    public Trial ofSnapshot(Path file, CondensedGraph.Training training, long seed) throws IOException {
        return with(
                file,
                small -> trial(
                        () -> small.examples(training),
                        small.rowCount(),
                        small.trainingRowCount(),
                        small.edgeCount(),
                        seed));
    }

    /** A snapshot's rows per node of the graph. */
    public double ratioOf(Path file) throws IOException {
        return with(file, small -> (double) small.rowCount() / nodeCount());
    }

    private <T> T with(Path file, Function<CondensedGraph, T> use) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return use.apply(new CondensedGraph(TensorReader.of(channel), graph.schema()));
        } catch (Refusal e) {
            throw e.at(file);
        }
    }

    private long nodeCount() {
        return graph.features().stream().mapToLong(FeatureRows::count).sum();
    }

    private Function<SplittableRandom, List<MiniBatch>> wholeExamples() {
        List<MiniBatch> miniBatches = miniBatches(graph, means, Split.TRAIN);
        return random -> miniBatches;
    }

    private Trial trial(
            Supplier<Function<SplittableRandom, List<MiniBatch>>> examples,
            long rows,
            long trainingRows,
            long edges,
            long seed) {
        long start = System.nanoTime();
        try (SeHgnn model = trainer.train(examples.get(), validation, loss, seed)) {
            double seconds = (System.nanoTime() - start) / 1e9;
            return new Trial(Score.of(model, test, loss), rows, trainingRows, edges, seconds);
        }
    }

    static List<MiniBatch> miniBatches(WholeGraph graph, MeanGraph means, Split split) {
        int[] nodes = nodes(graph, split);
        int classes = graph.schema().classes().size();
        return means.miniBatches(
                nodes,
                Arrays.stream(nodes)
                        .mapToObj(node -> Packed.unpack(Packed.ones(graph.classes()[node], classes), classes))
                        .toArray(float[][]::new));
    }

    static int[] nodes(WholeGraph graph, Split split) {
        return IntStream.range(0, graph.splits().length)
                .filter(node -> graph.splits()[node] == split)
                .toArray();
    }
}
