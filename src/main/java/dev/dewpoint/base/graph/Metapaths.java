package dev.dewpoint.base.graph;

import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Vectors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The exact means of features along each metapath into some target nodes: what SeHGNN reads. */
public final class Metapaths {
    public static final int HOPS = 2;
    private static final int GRAIN = 32;

    /** The means along one metapath: a dense row for each node that was asked for, or an empty one if it is absent. */
    public record Channel(String path, int width, float[][] rows) {}

    public interface Sources {
        void accept(int source, float weight);
    }

    public interface Graph {
        Schema schema();

        /** As a {@link Packed} row; null for a node that does not exist. */
        float @Nullable [] features(int type, int node);

        /** {@code direction} is a position among the published ones. Weights need not sum to 1. */
        void forEachSource(int direction, int node, Sources sink);

        /** The channels of {@code nodes}, where {@code local} can give only those of the nodes that are held here. */
        default List<Channel> gather(int type, int[] nodes, Function<int[], List<Channel>> local) {
            return local.apply(nodes);
        }
    }

    private Metapaths() {}

    /** The nodes' own features come first. */
    public static List<Channel> into(Graph graph, int[] nodes) {
        return collect(
                graph, graph.schema().target(), nodes, HOPS, graph.schema().targetName());
    }

    private static List<Channel> collect(Graph graph, int type, int[] nodes, int hops, String path) {
        Schema schema = graph.schema();
        int width = schema.type(type).width();
        float[][] own = new float[nodes.length][];
        for (int at = 0; at < nodes.length; at++) {
            float[] packed = graph.features(type, nodes[at]);
            own[at] = packed == null ? Packed.EMPTY : Packed.unpack(packed, width);
        }
        List<Channel> channels = new ArrayList<>(List.of(new Channel(path, width, own)));
        List<Schema.Direction> directions = schema.publishedDirections();
        for (int index = 0; index < directions.size() && hops > 0; index++) {
            Schema.Direction direction = directions.get(index);
            if (direction.to() == type) {
                BitSet needed = new BitSet();
                for (int node : nodes) {
                    graph.forEachSource(index, node, (source, weight) -> needed.set(source));
                }
                int[] sources = Bits.toArray(needed);
                int[] positions = new int[needed.length()];
                for (int at = 0; at < sources.length; at++) {
                    positions[sources[at]] = at;
                }
                String longer = path + "/" + direction.name() + "/"
                        + schema.type(direction.from()).name();
                for (Channel below : graph.gather(
                        direction.from(), sources, held -> collect(graph, direction.from(), held, hops - 1, longer))) {
                    channels.add(average(graph, index, nodes, own, positions, below));
                }
            }
        }
        return channels;
    }

    private static Channel average(
            Graph graph, int direction, int[] nodes, float[][] own, int[] positions, Channel below) {
        float[][] rows = new float[nodes.length][];
        Parallel.ranges(nodes.length, GRAIN, (from, to) -> {
            for (int row = from; row < to; row++) {
                float[] sum = new float[below.width()];
                double[] total = {0};
                graph.forEachSource(direction, nodes[row], (source, weight) -> {
                    float[] values = below.rows()[positions[source]];
                    if (values.length > 0) {
                        Vectors.addScaled(values, weight, sum);
                        total[0] += weight;
                    }
                });
                Vectors.scale(sum, total[0] == 0 ? 0 : (float) (1 / total[0]));
                rows[row] = own[row].length == 0 ? Packed.EMPTY : sum;
            }
        });
        return new Channel(below.path(), below.width(), rows);
    }
}
