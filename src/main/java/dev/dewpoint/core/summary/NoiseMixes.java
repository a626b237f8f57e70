package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Cholesky;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Snapshot;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Estimates, per type, how the columns vary together within rows. The result is a matrix that gives independent noise that
 * correlation: a Cholesky factor, in bytes. It is taken from one shard's nodes, which a hash has picked.
 */
final class NoiseMixes {
    private static final int GROUPS = 256;
    /** Each group is standardised by itself, so no unit and no outlier counts for more than another. */
    private static final int GROUP_MEMBERS = 16;
    /** The room that a mix may take in a file, which is that of two edges. */
    private static final int BYTES_PER_ROW = 64;

    private static final int MAX_WIDTH = 512;

    private final Graph graph;
    private final Rows rows;
    /** Per type, how many rows have changed since its mix was made. */
    private final long[] wear;

    NoiseMixes(Graph graph, Rows rows) {
        this.graph = graph;
        this.rows = rows;
        wear = new long[graph.typeCount()];
    }

    /** The mixes that are due, as parts. One is made anew once as many rows have changed as its type has. */
    List<Part.Rows> refresh(List<SlotSet> changedRows, Snapshot published) {
        return Parallel.map(graph.typeCount(), type -> refresh(type, changedRows.get(type), published.mix(type)))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Part.Rows> refresh(int type, SlotSet changed, byte[] before) {
        Schema.NodeType nodes = graph.schema().type(type);
        long count = rows.count(type);
        int width = nodes.width();
        boolean wanted =
                !nodes.featureless() && width > 1 && width <= MAX_WIDTH && width * width <= BYTES_PER_ROW * count;
        wear[type] += changed.size();
        if (wanted == (before.length > 0) && (!wanted || wear[type] < count)) {
            return Optional.empty();
        }
        wear[type] = 0;
        return Optional.of(new Part.Rows(type, List.of(), wanted ? estimate(type, width) : new byte[0]));
    }

    private byte[] estimate(int type, int width) {
        long members = IntStream.range(0, rows.limit(type))
                .mapToLong(row -> rows.members(type, row).size())
                .sum();
        double stride = Math.max(GROUP_MEMBERS / 2.0, (double) members / GROUPS);
        float[][] products = new float[width][width];
        long freedom = 0;
        double next = 0;
        for (int row = 0; row < rows.limit(type); row++) {
            IntArrayList slots = rows.members(type, row);
            for (; next < slots.size(); next += stride) {
                int first = (int) next;
                float[][] group = new float[Math.min(GROUP_MEMBERS, slots.size())][];
                Arrays.setAll(
                        group,
                        at -> Packed.unpack(
                                graph.nodes(type).features(slots.getInt((first + at) % slots.size())), width));
                addProducts(standardised(group, width), products);
                freedom += group.length - 1;
            }
            next -= slots.size();
        }
        return toBytes(Cholesky.factor(correlations(products, (double) freedom / (freedom + width))));
    }

    private static float[][] standardised(float[][] group, int width) {
        MomentSummer summer = new MomentSummer(width);
        Moments moments = summer.ofRows(group.length, at -> group[at]);
        float[][] scores = new float[group.length][width];
        for (int column = 0; column < width; column++) {
            double deviation = Math.sqrt(moments.squares()[column] / group.length);
            for (int at = 0; at < group.length && deviation > 0; at++) {
                scores[at][column] = (float) ((group[at][column] - moments.means()[column]) / deviation);
            }
        }
        return scores;
    }

    private static void addProducts(float[][] scores, float[][] products) {
        for (int column = 0; column < products.length; column++) {
            for (float[] ofNode : scores) {
                Vectors.addScaled(ofNode, ofNode[column], products[column]);
            }
        }
    }

    /** {@code trust} is below 1, which also keeps the matrix positive definite. */
    private static double[][] correlations(float[][] products, double trust) {
        double[][] correlations = new double[products.length][products.length];
        for (int one = 0; one < products.length; one++) {
            for (int other = 0; other < one; other++) {
                double scale = Math.sqrt((double) products[one][one] * products[other][other]);
                correlations[one][other] = scale == 0 ? 0 : trust * products[one][other] / scale;
            }
            correlations[one][one] = 1;
        }
        return correlations;
    }

    /** Readers bring each line back to the length 1, so each may use all of a byte's range. */
    private static byte[] toBytes(double[][] factor) {
        int width = factor.length;
        byte[] bytes = new byte[width * width];
        for (int line = 0; line < width; line++) {
            double largest = Arrays.stream(factor[line]).map(Math::abs).max().orElseThrow();
            for (int at = 0; at < width; at++) {
                bytes[line * width + at] =
                        (byte) (Snapshot.MIX_ZERO + Math.round(Byte.MAX_VALUE * factor[line][at] / largest));
            }
        }
        return bytes;
    }
}
