package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Computes {@link Moments} block by block, in ways that lose none of a float's precision. Serves one thread. */
public final class MomentSummer {
    private static final int MAX_BLOCKS = 16;

    private static final int BLOCK_ROWS = 1024;

    private final List<Moments> blocks = new ArrayList<>();
    private final List<float[]> sparse = new ArrayList<>();
    private @Nullable DenseSums dense;
    private final int width;
    private double[] means = {};
    private double[] squares = {};

    /** Per column, how many of the sparse rows have a value there. */
    private int[] filled = {};

    private final IntArrayList touched = new IntArrayList();

    public MomentSummer(int width) {
        this.width = width;
    }

    /** Of {@code count} {@link Packed} rows. */
    public Moments ofRows(int count, IntFunction<float[]> rows) {
        for (int at = 0; at < count; at++) {
            add(rows.apply(at));
        }
        return take();
    }

    /** Takes a {@link Packed} row. A dense one may be overwritten afterwards. */
    void add(float[] row) {
        if (Packed.isDense(row, width)) {
            dense = dense == null ? new DenseSums(width) : dense;
            dense.add(row);
        } else {
            sparse.add(row);
        }
        if (sparse.size() + (dense == null ? 0 : dense.count()) == BLOCK_ROWS) {
            endBlock();
            if (blocks.size() >= MAX_BLOCKS) {
                Moments soFar = take();
                blocks.add(soFar);
            }
        }
    }

    /** Of the rows that were added since the last call. */
    Moments take() {
        endBlock();
        Moments all = merge(blocks);
        blocks.clear();
        return all;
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
        int[] columns = divide(count);
        for (Moments part : parts) {
            for (int at = 0; at < part.means().length; at++) {
                addToSquares(part.column(at), part.means()[at], part.count(), part.squares()[at]);
            }
        }
        return finish(count, columns);
    }

    /** Not before it is needed, as a summer of labels often sees none, and has a column for every class. */
    private void makeRoom() {
        if (means.length < width) {
            means = new double[width];
            squares = new double[width];
            filled = new int[width];
        }
    }

    private void endBlock() {
        if (dense != null && dense.count() > 0) {
            blocks.add(dense.take());
        }
        if (!sparse.isEmpty()) {
            makeRoom();
            sparse.forEach(this::addSparse);
            int[] columns = divide(sparse.size());
            sparse.forEach(this::addSparseSquares);
            blocks.add(finish(sparse.size(), columns));
            sparse.clear();
        }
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

    private int[] divide(int count) {
        int[] columns = touched.toIntArray();
        Arrays.sort(columns);
        touched.clear();
        for (int column : columns) {
            means[column] /= count;
        }
        return columns;
    }

    private Moments finish(int count, int[] columns) {
        Moments moments = new Moments(
                count,
                columns.length == width ? new int[0] : columns,
                new double[columns.length],
                new double[columns.length]);
        for (int at = 0; at < columns.length; at++) {
            int column = columns[at];
            // The rows that have no value here deviate by the mean itself.
            addToSquares(column, 0, count - filled[column], 0);
            moments.means()[at] = means[column];
            moments.squares()[at] = squares[column];
            means[column] = 0;
            squares[column] = 0;
            filled[column] = 0;
        }
        return moments;
    }
}
