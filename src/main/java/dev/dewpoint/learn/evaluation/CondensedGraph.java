package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A snapshot file, and the ways to train on it. */
public final class CondensedGraph {

    private final TensorReader file;
    private final Schema schema;
    private final List<int[]> sizes = new ArrayList<>();
    private final List<NoisyRows> features = new ArrayList<>();
    private final List<KeptEdges> edges = new ArrayList<>();

    private final int[] trainingRows;
    /** Per row of the target type. */
    private final float[][] labels;

    /** What a model is shown in each pass. */
    public enum Training {
        /** A fresh graph of made-up nodes, with the variety that averaging removed. */
        DRAW,
        /** The snapshot as it is. */
        MEANS,
        /** The rows' {@link MetapathStatistics}, with fresh noise. */
        METAPATHS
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
            sizes.add(
                    file.get("size/" + type.name(), Dtype.I64).shaped(x.length).readInts());
            String mix = "x_mix/" + type.name();
            features.add(new NoisyRows(
                    x,
                    matrix("x_std/" + type.name(), x.length, type.width()),
                    file.has(mix)
                            ? NoisyRows.mixOf(matrix(mix, Dtype.U8, type.width(), type.width()))
                            : new float[0][]));
        }
        for (Schema.Direction direction : schema.publishedDirections()) {
            String path = schema.path(direction);
            int rows = rowCount(direction.to());
            MeanGraph.Means odds = MeanGraph.Means.read(file, path, rowCount(direction.from()), rows);
            int[] counts = file.get("edge_count/" + path, Dtype.I64)
                    .shaped(odds.sources().length)
                    .readInts();
            edges.add(new KeptEdges(odds, counts, vector("degree/" + path, rows)));
        }
        int[] mask = file.get("train_mask/" + schema.targetName(), Dtype.BOOL)
                .shaped(rowCount(schema.target()))
                .readInts();
        trainingRows =
                IntStream.range(0, mask.length).filter(row -> mask[row] != 0).toArray();
        labels =
                matrix("y/" + schema.targetName(), mask.length, schema.classes().size());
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
        return edges.stream().mapToLong(direction -> direction.counts().length).sum();
    }

    Function<SplittableRandom, List<MiniBatch>> examples(Training training) {
        MeanGraph asItIs = new MeanGraph(
                schema,
                features.stream()
                        .map(type -> FeatureRows.of(Arrays.asList(type.means())))
                        .toList(),
                edges.stream().map(KeptEdges::odds).toList());
        float[][] targets = labelsOf(Arrays.stream(trainingRows));
        return switch (training) {
            case DRAW -> this::draw;
            case MEANS -> {
                List<MiniBatch> miniBatches = asItIs.miniBatches(trainingRows, targets);
                yield random -> miniBatches;
            }
            case METAPATHS -> {
                List<NoisyRows> channels = asItIs.channels(new int[] {trainingRows[0]}).stream()
                        .map(channel -> new NoisyRows(
                                matrix(
                                        MetapathStatistics.MEAN + channel.path(),
                                        targets.length,
                                        channel.rows()[0].length),
                                matrix(
                                        MetapathStatistics.DEVIATION + channel.path(),
                                        targets.length,
                                        channel.rows()[0].length),
                                new float[0][]))
                        .toList();
                yield random -> MiniBatch.of(
                        channels.stream().map(channel -> channel.draw(random)).toList(), targets);
            }
        };
    }

    Draws draws() {
        return new Draws(schema, sizes, features, edges, trainingRows);
    }

    private List<MiniBatch> draw(SplittableRandom random) {
        Draws.Drawn drawn = draws().next(random);
        int[] rows = drawn.copies().get(schema.target()).rows;
        return drawn.graph()
                .miniBatches(
                        drawn.trainingNodes(),
                        labelsOf(Arrays.stream(drawn.trainingNodes()).map(node -> rows[node])));
    }

    private float[][] labelsOf(IntStream rows) {
        return rows.mapToObj(row -> labels[row]).toArray(float[][]::new);
    }

    private int rowCount(int type) {
        return features.get(type).means().length;
    }

    private float[][] matrix(String name, int rows, int width) {
        return matrix(name, Dtype.F32, rows, width);
    }

    private float[][] matrix(String name, Dtype dtype, int rows, int width) {
        TensorReader.Tensor tensor = file.get(name, dtype).shaped(rows, width);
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
