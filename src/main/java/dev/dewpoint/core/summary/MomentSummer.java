package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Computes {@link Moments} in two passes, the mean and then the deviations, which loses no precision. One thread. */
public final class MomentSummer {
    private static final int MAX_BLOCKS = 16;

    private final float[][] block = new float[1024][];
    private final int width;
    private double[] means = {};
    private double[] squares = {};

    /** Per column, how many of the sparse rows have a value there. */
    private int[] filled = {};

    private final IntArrayList touched = new IntArrayList();

    public MomentSummer(int width) {
        this.width = width;
    }

    /** Of {@code count} {@link Packed} rows. They are taken in blocks that stay in the cache for the second pass. */
    public Moments ofRows(int count, IntFunction<float[]> rows) {
        List<Moments> blocks = new ArrayList<>();
        for (int first = 0; first < count; first += block.length) {
            int size = Math.min(block.length, count - first);
            for (int at = 0; at < size; at++) {
                block[at] = rows.apply(first + at);
            }
            blocks.add(ofBlock(size));
            if (blocks.size() == MAX_BLOCKS) {
                blocks = new ArrayList<>(List.of(merge(blocks)));
            }
        }
        return merge(blocks);
    }

    /** Of the union of the rows that {@code parts} describe. */
    Moments merge(List<Moments> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        if (!parts.isEmpty()) {
            makeRoom();
        }
        int count = 0;
        for (Moments part : parts) {
            count += part.count();
            for (int at = 0; at < part.means().length; at++) {
                addToMean(part.column(at), part.means()[at], part.count());
            }
        }
        int[] columns = divide(count, false);
        for (Moments part : parts) {
            for (int at = 0; at < part.means().length; at++) {
                addToSquares(part.column(at), part.means()[at], part.count(), part.squares()[at]);
            }
        }
        return finish(count, 0, columns);
    }

    /** Not before it is needed, as a summer of labels often sees none, and has a column for every class. */
    private void makeRoom() {
        if (means.length < width) {
            means = new double[width];
            squares = new double[width];
            filled = new int[width];
        }
    }

    private Moments ofBlock(int count) {
        makeRoom();
        int dense = 0;
        for (int at = 0; at < count; at++) {
            // Reads every row's header in one tight loop, so that the cache misses overlap.
            dense += Packed.isDense(block[at], width) ? 1 : 0;
        }
        for (int at = 0; at < count; at++) {
            if (Packed.isDense(block[at], width)) {
                addDense(block[at], means);
            } else {
                addSparse(block[at]);
            }
        }
        int[] columns = divide(count, dense > 0);
        for (int at = 0; at < count; at++) {
            if (Packed.isDense(block[at], width)) {
                addDenseSquares(block[at], means, squares);
            } else {
                addSparseSquares(block[at]);
            }
        }
        return finish(count, dense, columns);
    }

    private void addSparse(float[] pairs) {
        for (int at = 0; at < pairs.length; at += 2) {
            addToMean((int) pairs[at], pairs[at + 1], 1);
        }
    }

    private void addSparseSquares(float[] pairs) {
        for (int at = 0; at < pairs.length; at += 2) {
            addToSquares((int) pairs[at], pairs[at + 1], 1, 0);
        }
    }

    private static void addDense(float[] row, double[] sums) {
        for (int column = 0; column < row.length; column++) {
            sums[column] += row[column];
        }
    }

    private static void addDenseSquares(float[] row, double[] means, double[] sums) {
        for (int column = 0; column < row.length; column++) {
            double deviation = row[column] - means[column];
            sums[column] += deviation * deviation;
        }
    }

    private void addToMean(int column, double value, int weight) {
        if (filled[column] == 0) {
            touched.add(column);
        }
        filled[column] += weight;
        means[column] += value * weight;
    }

    private void addToSquares(int column, double value, int weight, double within) {
        double deviation = value - means[column];
        squares[column] += within + weight * deviation * deviation;
    }

    private int[] divide(int count, boolean everyColumn) {
        int[] columns = everyColumn ? new int[width] : touched.toIntArray();
        if (everyColumn) {
            Arrays.setAll(columns, column -> column);
        } else {
            Arrays.sort(columns);
        }
        touched.clear();
        for (int column : columns) {
            means[column] /= count;
        }
        return columns;
    }

    private Moments finish(int count, int dense, int[] columns) {
        Moments moments = new Moments(
                count,
                columns.length == width ? new int[0] : columns,
                new double[columns.length],
                new double[columns.length]);
        for (int at = 0; at < columns.length; at++) {
            int column = columns[at];
            // The rows that have no value here deviate by the mean itself.
            addToSquares(column, 0, count - dense - filled[column], 0);
            moments.means()[at] = means[column];
            moments.squares()[at] = squares[column];
            means[column] = 0;
            squares[column] = 0;
            filled[column] = 0;
        }
        return moments;
    }
}
