package dev.dewpoint.learn.evaluation;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;

/**
 * One direction of a snapshot, from which the edges between drawn nodes come.
 *
 * @param odds with the sources of each row ascending
 * @param counts of real edges, in the same order
 */
record KeptEdges(MeanGraph.Means odds, int[] counts, float[] degrees) {
    private static final int MAX_DEGREE = 32;

    /**
     * The rows at the ends of about {@code share} of the real edges, among the pairs that either direction has kept:
     * sources, then destinations.
     */
    int[][] sharedPairs(KeptEdges reverse, double share, SplittableRandom random) {
        IntArrayList sources = new IntArrayList();
        IntArrayList destinations = new IntArrayList();
        pick(share, random, (source, row) -> true, sources, destinations);
        reverse.pick(share, random, (source, row) -> !keeps(row, source), destinations, sources);
        return new int[][] {sources.toIntArray(), destinations.toIntArray()};
    }

    /** Takes the shared edges as far as each node has room, and fills up with others, picked by weight. */
    MeanGraph.Means draw(Copies.Deal sources, Copies.Deal destinations, SplittableRandom random) {
        Copies copies = destinations.copies();
        int[] wanted = new int[degrees.length];
        Arrays.setAll(
                wanted,
                row -> odds.starts()[row] == odds.starts()[row + 1]
                        ? 0
                        : Copies.rounded((double) copies.counts[row] * Math.min(MAX_DEGREE, degrees[row]), random));
        IntArrayList src = new IntArrayList();
        IntArrayList dst = new IntArrayList();
        for (int end = 0; end < destinations.turns.length; end++) {
            if (destinations.turns[end] < wanted[destinations.endRows[end]]) {
                src.add(sources.nodeOf(end));
                dst.add(destinations.nodeOf(end));
            }
        }
        double[] offsets = random.doubles(sources.copies().areReal ? copies.rows.length : 0)
                .toArray();
        for (int row = 0; row < degrees.length; row++) {
            int count = copies.counts[row];
            for (int turn = destinations.totals[row]; turn < wanted[row]; turn++) {
                int node = destinations.node(row, turn);
                int step = turn / count;
                int degree = (wanted[row] - turn % count + count - 1) / count;
                // Real nodes have distinct neighbours, so single nodes are drawn at even steps.
                double spot = offsets.length > 0 ? (offsets[node] + (double) step / degree) % 1 : random.nextDouble();
                src.add(sources.copies().anyOf(sourceAt(row, spot), random));
                dst.add(node);
            }
        }
        return MeanGraph.Means.of(src.toIntArray(), dst.toIntArray(), null, copies.rows.length);
    }

    private void pick(
            double share,
            SplittableRandom random,
            BiPredicate<Integer, Integer> admitted,
            IntArrayList sources,
            IntArrayList destinations) {
        for (int row = 0; row < degrees.length; row++) {
            for (int at = odds.starts()[row]; at < odds.starts()[row + 1]; at++) {
                int left = Copies.rounded(share * counts[at], random);
                for (; left > 0 && admitted.test(odds.sources()[at], row); left--) {
                    sources.add(odds.sources()[at]);
                    destinations.add(row);
                }
            }
        }
    }

    private boolean keeps(int source, int row) {
        return Arrays.binarySearch(odds.sources(), odds.starts()[row], odds.starts()[row + 1], source) >= 0;
    }

    private int sourceAt(int row, double spot) {
        int at = odds.starts()[row];
        for (double reach = odds.weights()[at]; reach <= spot && at + 1 < odds.starts()[row + 1]; ) {
            reach += odds.weights()[++at];
        }
        return odds.sources()[at];
    }
}
