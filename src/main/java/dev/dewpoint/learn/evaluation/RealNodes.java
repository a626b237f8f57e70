package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.learn.model.MiniBatch;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A whole graph's labelled nodes as mini-batches, each made when it is asked for. They hold what {@link Metapaths} gives,
 * but node by node: hop by hop, one hub would bring most of the graph into every mini-batch.
 */
final class RealNodes {
    private static final int GRAIN = 16;

    /** For the hubs' means, and again for each list that is kept. It changes the speed, and never a value. */
    private static final long SPARE_BYTES = Runtime.getRuntime().maxMemory() / 10;

    private final WholeGraph graph;
    private final MeanGraph means;
    private final int[] sourceTypes;
    private final List<Metapath> metapaths = new ArrayList<>();
    private final int hubDegree;

    /** Per direction and destination, the mean of its sources' features, once that is known for a hub. */
    private final List<AtomicReferenceArray<float[]>> hubMeans;

    /** Positions among the published directions, from the target outwards, and the width of the type at the end. */
    private record Metapath(int[] directions, int width) {}

    /** With 0 {@code hops}, a node has only its own features. */
    RealNodes(WholeGraph graph, MeanGraph means, int hops) {
        this.graph = graph;
        this.means = means;
        sourceTypes = graph.schema().publishedDirections().stream()
                .mapToInt(Schema.Direction::from)
                .toArray();
        addMetapaths(graph.schema().target(), new int[0], hops);
        hubMeans = means.means().stream()
                .map(into -> new AtomicReferenceArray<float[]>(hops == 0 ? 0 : into.starts().length))
                .toList();
        hubDegree = IntStream.iterate(4, degree -> 2 * degree)
                .filter(degree -> hubBytes(degree) <= SPARE_BYTES)
                .findFirst()
                .orElseThrow();
    }

    List<MiniBatch> miniBatches(int[] nodes) {
        return new AbstractList<>() {
            @Override
            public int size() {
                return MiniBatch.count(nodes.length);
            }

            @Override
            public MiniBatch get(int index) {
                return miniBatch(Arrays.copyOfRange(nodes, start(index), start(index + 1)));
            }

            private int start(int index) {
                return (int) ((long) nodes.length * index / size());
            }
        };
    }

    /** The same for nodes that are read again and again: made once, if there is room. */
    List<MiniBatch> kept(int[] nodes) {
        long width = metapaths.stream().mapToLong(Metapath::width).sum()
                + graph.schema().classes().size();
        List<MiniBatch> miniBatches = miniBatches(nodes);
        return Float.BYTES * width * nodes.length <= SPARE_BYTES ? List.copyOf(miniBatches) : miniBatches;
    }

    Stream<float[]> targets(int[] nodes) {
        int classes = graph.schema().classes().size();
        return Arrays.stream(nodes)
                .mapToObj(node -> Packed.unpack(Packed.ones(graph.classes()[node], classes), classes));
    }

    private MiniBatch miniBatch(int[] nodes) {
        List<float[][]> channels =
                metapaths.stream().map(unused -> new float[nodes.length][]).toList();
        Parallel.ranges(nodes.length, GRAIN, (from, to) -> {
            for (int row = from; row < to; row++) {
                for (int channel = 0; channel < metapaths.size(); channel++) {
                    Metapath path = metapaths.get(channel);
                    channels.get(channel)[row] =
                            Packed.unpack(along(path, 0, graph.schema().target(), nodes[row]), path.width());
                }
            }
        });
        return MiniBatch.of(channels, targets(nodes).toArray(float[][]::new)).get(0);
    }

    /** The mean along the rest of {@code path}, from a node that lies {@code hop} hops out on it, as a packed row. */
    private float[] along(Metapath path, int hop, int type, int node) {
        if (hop == path.directions().length) {
            return means.features(type, node);
        }
        int direction = path.directions()[hop];
        MeanGraph.Means into = means.means().get(direction);
        boolean isHub = hop == path.directions().length - 1 && degree(into, node) >= hubDegree;
        float[] sum = isHub ? hubMeans.get(direction).get(node) : null;
        if (sum == null) {
            sum = new float[path.width()];
            for (int at = into.starts()[node]; at < into.starts()[node + 1]; at++) {
                addScaled(along(path, hop + 1, sourceTypes[direction], into.sources()[at]), into.weights()[at], sum);
            }
            if (isHub) {
                hubMeans.get(direction).set(node, sum);
            }
        }
        return sum;
    }

    private static void addScaled(float[] packed, float weight, float[] sum) {
        if (Packed.isDense(packed, sum.length)) {
            Vectors.addScaled(packed, weight, sum);
            return;
        }
        for (int entry = 0; entry < Packed.entries(packed, sum.length); entry++) {
            sum[Packed.column(packed, sum.length, entry)] += weight * Packed.value(packed, sum.length, entry);
        }
    }

    private void addMetapaths(int type, int[] directions, int hops) {
        metapaths.add(new Metapath(directions, graph.schema().type(type).width()));
        List<Schema.Direction> published = graph.schema().publishedDirections();
        for (int index = 0; index < published.size() && hops > 0; index++) {
            if (published.get(index).to() == type) {
                int[] longer = Arrays.copyOf(directions, directions.length + 1);
                longer[directions.length] = index;
                addMetapaths(sourceTypes[index], longer, hops - 1);
            }
        }
    }

    private long hubBytes(int leastDegree) {
        long values = 0;
        for (int direction = 0; direction < sourceTypes.length; direction++) {
            MeanGraph.Means into = means.means().get(direction);
            values += graph.schema().type(sourceTypes[direction]).width()
                    * IntStream.range(0, into.starts().length - 1)
                            .filter(node -> degree(into, node) >= leastDegree)
                            .count();
        }
        return Float.BYTES * values;
    }

    private static int degree(MeanGraph.Means into, int node) {
        return into.starts()[node + 1] - into.starts()[node];
    }
}
