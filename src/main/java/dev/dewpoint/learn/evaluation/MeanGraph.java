package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.MiniBatch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A whole graph, snapshot or sample as a model reads it: features, and for each published direction a weighted mean. */
public record MeanGraph(Schema schema, List<FeatureRows> features, List<Means> means) implements Metapaths.Graph {

    /** Per destination, the sources at {@code [starts[row], starts[row + 1])}, with weights that sum to 1. */
    record Means(int[] starts, int[] sources, float[] weights) {
        static Means of(int[] src, int[] dst, float @Nullable [] weights, int rows) {
            int[] starts = new int[rows + 1];
            double[] totals = new double[rows];
            for (int edge = 0; edge < src.length; edge++) {
                starts[dst[edge] + 1]++;
                totals[dst[edge]] += weights == null ? 1 : weights[edge];
            }
            Arrays.parallelPrefix(starts, Integer::sum);
            int[] next = starts.clone();
            Means means = new Means(starts, new int[src.length], new float[src.length]);
            for (int edge = 0; edge < src.length; edge++) {
                means.sources()[next[dst[edge]]] = src[edge];
                means.weights()[next[dst[edge]]++] =
                        (float) ((weights == null ? 1 : weights[edge]) / totals[dst[edge]]);
            }
            return means;
        }

        /** The weighted edges of one direction in a snapshot or a sample. */
        static Means read(TensorReader file, String path, int sourceRows, int rows) {
            TensorReader.Tensor index =
                    file.get("edge_index/" + path, Dtype.I64).shaped(2, -1);
            int count = index.side(1);
            float[] weights = new float[count];
            file.get("edge_weight/" + path, Dtype.F32).shaped(count).readFloats(0, weights, count);
            return of(
                    index.readInts(0, count, 0, sourceRows - 1),
                    index.readInts(count, count, 0, rows - 1),
                    weights,
                    rows);
        }
    }

    public static MeanGraph of(WholeGraph graph) {
        Schema schema = graph.schema();
        List<FeatureRows> features = IntStream.range(0, schema.types().size())
                .mapToObj(type -> schema.type(type).featureless()
                        ? new FeatureRows(
                                graph.features().get(type).count(), row -> IdentityCode.of(Integer.toString(row)))
                        : graph.features().get(type))
                .toList();
        return new MeanGraph(
                schema,
                features,
                schema.publishedDirections().stream()
                        .map(direction -> {
                            WholeGraph.Edges edges = graph.edges().get(direction.relation());
                            return Means.of(
                                    direction.reversed() ? edges.dst() : edges.src(),
                                    direction.reversed() ? edges.src() : edges.dst(),
                                    null,
                                    features.get(direction.to()).count());
                        })
                        .toList());
    }

    /** For each metapath into these target nodes. */
    List<Metapaths.Channel> channels(int[] nodes) {
        return Metapaths.into(this, nodes);
    }

    List<MiniBatch> miniBatches(int[] nodes, float[][] targets) {
        return MiniBatch.of(
                channels(nodes).stream().map(Metapaths.Channel::rows).toList(), targets);
    }

    @Override
    public float[] features(int type, int node) {
        return features.get(type).get(node);
    }

    @Override
    public void forEachSource(int direction, int node, Metapaths.Sources sink) {
        Means into = means.get(direction);
        for (int at = into.starts()[node]; at < into.starts()[node + 1]; at++) {
            sink.accept(into.sources()[at], into.weights()[at]);
        }
    }
}
