package dev.dewpoint.learn.evaluation;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The nodes that the rows of one type give in a draw, row after row. */
final class Copies {
    /** Per row, how many. */
    final int[] counts;
    /** Per node. */
    final int[] rows;
    /** Whether each row is one real node. */
    final boolean areReal;

    private final int[] starts;

    /** Each row gives about its {@code expected} number, and at least one. */
    Copies(double[] expected, boolean areReal, SplittableRandom random) {
        this.areReal = areReal;
        counts = Arrays.stream(expected)
                .mapToInt(mean -> Math.max(1, rounded(mean, random)))
                .toArray();
        starts = new int[counts.length + 1];
        IntStream.range(0, counts.length).forEach(row -> starts[row + 1] = starts[row] + counts[row]);
        rows = new int[starts[counts.length]];
        IntStream.range(0, counts.length).forEach(row -> Arrays.fill(rows, starts[row], starts[row + 1], row));
    }

    /** Up or down, so that the mean is right. */
    static int rounded(double value, SplittableRandom random) {
        return (int) (value + random.nextDouble());
    }

    int anyOf(int row, SplittableRandom random) {
        return starts[row] + random.nextInt(counts[row]);
    }

    /** Deals the ends of edges to the nodes of their rows in turn, from a random one on, so that degrees are even. */
    final class Deal {
        /** Per end, its row and its place in that row's turn. */
        final int[] endRows;

        final int[] turns;
        /** Per row, how many ends it has been dealt. */
        final int[] totals = new int[counts.length];

        private final int[] firsts = new int[counts.length];

        Deal(int[] endRows, SplittableRandom random) {
            this.endRows = endRows;
            Arrays.setAll(firsts, row -> random.nextInt(counts[row]));
            turns = new int[endRows.length];
            int[] order = IntStream.range(0, endRows.length).toArray();
            for (int end : IntArrays.shuffle(order, new Random(random.nextLong()))) {
                turns[end] = totals[endRows[end]]++;
            }
        }

        Copies copies() {
            return Copies.this;
        }

        int nodeOf(int end) {
            return node(endRows[end], turns[end]);
        }

        int node(int row, int turn) {
            return starts[row] + (firsts[row] + turn) % counts[row];
        }
    }
}
