package dev.dewpoint.learn;

import dev.dewpoint.graph.FeatureRows;
import dev.dewpoint.graph.IdentityCode;
import dev.dewpoint.graph.Packed;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.math.Bits;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.math.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A whole graph or a snapshot as a model reads it: features, and for each published direction a weighted mean. */
public record MeanGraph(Schema schema, List<FeatureRows> features, List<Means> means) {
    public static final int HOPS = 2;

    private static final int GRAIN = 32;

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
    }

    /** The means along one metapath, a dense row for each node that was asked for. */
    record Channel(String path, float[][] rows) {}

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

    /** For each metapath of up to {@link #HOPS} hops into these target nodes; their own features come first. */
    List<Channel> channels(int[] nodes) {
        List<Channel> channels = new ArrayList<>();
        collect(schema.target(), nodes, HOPS, schema.targetName(), channels::add);
        return channels;
    }

    List<Batch> batches(int[] nodes, float[][] targets) {
        return Batch.of(channels(nodes).stream().map(Channel::rows).toList(), targets);
    }

    private void collect(int type, int[] nodes, int hops, String path, Consumer<Channel> sink) {
        int width = schema.type(type).width();
        sink.accept(new Channel(
                path,
                Arrays.stream(nodes)
                        .mapToObj(node -> Packed.unpack(features.get(type).get(node), width))
                        .toArray(float[][]::new)));
        List<Schema.Direction> directions = schema.publishedDirections();
        for (int index = 0; index < directions.size() && hops > 0; index++) {
            Schema.Direction direction = directions.get(index);
            if (direction.to() == type) {
                Means into = means.get(index);
                BitSet needed = new BitSet();
                for (int node : nodes) {
                    for (int at = into.starts()[node]; at < into.starts()[node + 1]; at++) {
                        needed.set(into.sources()[at]);
                    }
                }
                int[] sources = Bits.toArray(needed);
                int[] positions = new int[needed.length()];
                for (int at = 0; at < sources.length; at++) {
                    positions[sources[at]] = at;
                }
                collect(
                        direction.from(),
                        sources,
                        hops - 1,
                        path + "/" + direction.name() + "/"
                                + schema.type(direction.from()).name(),
                        channel -> sink.accept(new Channel(channel.path(), average(into, nodes, positions, channel))));
            }
        }
    }

    private float[][] average(Means into, int[] nodes, int[] positions, Channel channel) {
        String end = channel.path().substring(channel.path().lastIndexOf('/') + 1);
        float[][] rows = new float[nodes.length]
                [schema.type(schema.typeNames().indexOf(end)).width()];
        Parallel.ranges(nodes.length, GRAIN, (from, to) -> {
            for (int row = from; row < to; row++) {
                for (int at = into.starts()[nodes[row]]; at < into.starts()[nodes[row] + 1]; at++) {
                    Vectors.addScaled(channel.rows()[positions[into.sources()[at]]], into.weights()[at], rows[row]);
                }
            }
        });
        return rows;
    }
}
