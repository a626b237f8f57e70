package dev.dewpoint.core.summary;

import java.util.Arrays;

/**
 * Sums dense rows in one pass, as their differences from the first. That one is no further from the mean than all
 * together, so the cancellation costs at most as many of a double's bits as the count has. Serves one thread.
 */
final class DenseSums {
    private final double[] first;
    private final double[] sums;
    private final double[] squares;
    private int count;

    DenseSums(int width) {
        first = new double[width];
        sums = new double[width];
        squares = new double[width];
    }

    int count() {
        return count;
    }

    void add(float[] row) {
        if (count++ == 0) {
            Arrays.setAll(first, column -> row[column]);
            return;
        }
        for (int column = 0; column < row.length; column++) {
            double difference = row[column] - first[column];
            sums[column] += difference;
            squares[column] += difference * difference;
        }
    }

    /** Of at least one row. It then starts afresh. */
    Moments take() {
        Moments moments = new Moments(count, new int[0], new double[first.length], new double[first.length]);
        for (int column = 0; column < first.length; column++) {
            moments.means()[column] = (first[column] * count + sums[column]) / count;
            moments.squares()[column] = Math.max(0, squares[column] - sums[column] * sums[column] / count);
        }
        Arrays.fill(sums, 0);
        Arrays.fill(squares, 0);
        count = 0;
        return moments;
    }
}
