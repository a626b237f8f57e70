package dev.dewpoint.core.cluster;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Schema;
import java.util.Arrays;

/**
 * The size of the whole graph.
 *
 * @param populations per type, its nodes, including any that are left out
 * @param edges per relation, about how many it has
 */
record Extent(Schema schema, long[] populations, long[] edges) {
    /** Per type, how many paths lead from it into a typical target node, along its thinnest metapath. At least 1. */
    double[] paths() {
        double[] paths = new double[populations.length];
        Arrays.fill(paths, Double.POSITIVE_INFINITY);
        for (int hop = 0; hop < Metapaths.HOPS; hop++) {
            double[] shorter = paths.clone();
            shorter[schema.target()] = 1;
            for (Schema.Direction direction : schema.directions()) {
                if (edges[direction.relation()] > 0) {
                    double degree = Math.max(
                            1, (double) edges[direction.relation()] / Math.max(1, populations[direction.to()]));
                    paths[direction.from()] = Math.min(paths[direction.from()], shorter[direction.to()] * degree);
                }
            }
        }
        double most = Arrays.stream(paths).filter(Double::isFinite).max().orElse(1);
        return Arrays.stream(paths).map(count -> Math.min(count, most)).toArray();
    }
}
