package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A snapshot file, and the ways to train on it. */
public final class CondensedGraph {
    private static final int MAX_DRAWN_EDGES = 256;

    private final TensorReader file;
    private final Schema schema;
    private final List<Noisy> features = new ArrayList<>();
    private final List<MeanGraph.Means> means = new ArrayList<>();
    private final List<float[]> degrees = new ArrayList<>();
    /** The types whose every row is one node. */
    private final BitSet uncondensed = new BitSet();

    private final int[] trainingRows;
    private final float[][] targets;

    /** What a model is shown in each pass. */
    public enum Training {
        /** A fresh graph with the variety that averaging removed: noisy features, and a real node's number of edges. */
        DRAW,
        /** The snapshot as it is. */
        MEANS,
        /** The rows' {@link MetapathStatistics}, with fresh noise. */
        METAPATHS
    }

    private record Noisy(float[][] means, float[][] deviations) {
        float[][] draw(SplittableRandom random) {
            long seed = random.nextLong();
            return Parallel.map(means.length, row -> {
                        SplittableRandom own = new SplittableRandom(seed + row);
                        float[] values = means[row].clone();
                        for (int column = 0; column < values.length; column++) {
                            values[column] += deviations[row][column] == 0
                                    ? 0
                                    : deviations[row][column] * (float) own.nextGaussian();
                        }
                        return values;
                    })
                    .toArray(new float[0][]);
        }
    }

    /** Refuses a file that is not a snapshot of a graph with this schema. */
    CondensedGraph(TensorReader file, Schema schema) {
        this.file = file;
        this.schema = schema;
        Tree classes = Tree.parseJson(
                        file.metadata().get(SnapshotFile.METADATA_KEY).text())
                .get("classes");
        if (!SchemaTree.classes(classes).equals(schema.classes())) {
            throw classes.refusal("differ from the graph's");
        }
        for (Schema.NodeType type : schema.types()) {
            float[][] x = matrix("x/" + type.name(), -1, type.width());
            uncondensed.set(
                    features.size(),
                    Arrays.stream(file.get("size/" + type.name(), Dtype.I64).readInts())
                            .allMatch(size -> size == 1));
            features.add(new Noisy(x, matrix("x_std/" + type.name(), x.length, type.width())));
        }
        for (Schema.Direction direction : schema.publishedDirections()) {
            String path = schema.path(direction);
            int rows = rowCount(direction.to());
            means.add(MeanGraph.Means.read(file, path, rowCount(direction.from()), rows));
            degrees.add(vector("degree/" + path, rows));
        }
        int[] mask = file.get("train_mask/" + schema.targetName(), Dtype.BOOL)
                .shaped(rowCount(schema.target()))
                .readInts();
        trainingRows =
                IntStream.range(0, mask.length).filter(row -> mask[row] != 0).toArray();
        float[][] y =
                matrix("y/" + schema.targetName(), mask.length, schema.classes().size());
        targets = Arrays.stream(trainingRows).mapToObj(row -> y[row]).toArray(float[][]::new);
        if (trainingRows.length == 0) {
            throw new Refusal("has no training rows");
        }
    }

    long rowCount() {
        return IntStream.range(0, features.size()).map(this::rowCount).sum();
    }

    int trainingRowCount() {
        return trainingRows.length;
    }

    long edgeCount() {
        return means.stream().mapToLong(direction -> direction.sources().length).sum();
    }

    Function<SplittableRandom, List<MiniBatch>> examples(Training training) {
        MeanGraph asItIs = graphOf(features.stream().map(Noisy::means), means);
        return switch (training) {
            case DRAW -> this::draw;
            case MEANS -> {
                List<MiniBatch> miniBatches = asItIs.miniBatches(trainingRows, targets);
                yield random -> miniBatches;
            }
            case METAPATHS -> {
                List<Noisy> channels = asItIs.channels(new int[] {trainingRows[0]}).stream()
                        .map(channel -> new Noisy(
                                matrix(
                                        MetapathStatistics.MEAN + channel.path(),
                                        targets.length,
                                        channel.rows()[0].length),
                                matrix(
                                        MetapathStatistics.DEVIATION + channel.path(),
                                        targets.length,
                                        channel.rows()[0].length)))
                        .toList();
                yield random -> MiniBatch.of(
                        channels.stream().map(channel -> channel.draw(random)).toList(), targets);
            }
        };
    }

    private List<MiniBatch> draw(SplittableRandom random) {
        List<MeanGraph.Means> drawn = IntStream.range(0, means.size())
                .mapToObj(index -> drawEdges(
                        means.get(index),
                        degrees.get(index),
                        uncondensed.get(schema.publishedDirections().get(index).from()),
                        random))
                .toList();
        return graphOf(features.stream().map(type -> type.draw(random)), drawn).miniBatches(trainingRows, targets);
    }

    /** The same edges, each weighted by how often it came up. Real nodes have {@code distinct} neighbours, so single nodes are drawn at even steps. */
    private static MeanGraph.Means drawEdges(
            MeanGraph.Means odds, float[] degrees, boolean distinct, SplittableRandom random) {
        int[] starts = new int[degrees.length + 1];
        int[] sources = new int[odds.sources().length];
        float[] weights = new float[sources.length];
        int kept = 0;
        for (int row = 0; row < degrees.length; row++) {
            int wanted = (int) Math.min(MAX_DRAWN_EDGES, degrees[row] + random.nextDouble());
            double first = random.nextDouble();
            double[] picks = distinct
                    ? IntStream.range(0, wanted)
                            .mapToDouble(pick -> (first + pick) / wanted)
                            .toArray()
                    : random.doubles(wanted).sorted().toArray();
            double reach = 0;
            for (int at = odds.starts()[row], pick = 0, end = odds.starts()[row + 1]; at < end; at++) {
                reach += odds.weights()[at];
                int before = pick;
                while (pick < wanted && (picks[pick] < reach || at == end - 1)) {
                    pick++;
                }
                if (pick > before) {
                    sources[kept] = odds.sources()[at];
                    weights[kept++] = (float) (pick - before) / wanted;
                }
            }
            starts[row + 1] = kept;
        }
        return new MeanGraph.Means(starts, sources, weights);
    }

    private MeanGraph graphOf(Stream<float[][]> rows, List<MeanGraph.Means> edges) {
        return new MeanGraph(
                schema, rows.map(type -> FeatureRows.of(Arrays.asList(type))).toList(), edges);
    }

    private int rowCount(int type) {
        return features.get(type).means().length;
    }

    private float[][] matrix(String name, int rows, int width) {
        TensorReader.Tensor tensor = file.get(name, Dtype.F32).shaped(rows, width);
        float[][] matrix = new float[tensor.side(0)][width];
        for (int row = 0; row < matrix.length; row++) {
            tensor.readFloats((long) row * width, matrix[row], width);
        }
        return matrix;
    }

    private float[] vector(String name, int length) {
        float[] values = new float[length];
        file.get(name, Dtype.F32).shaped(length).readFloats(0, values, length);
        return values;
    }
}
