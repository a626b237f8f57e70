package dev.dewpoint.base.graph;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row of features in one array: either all {@code width} values or, where that is shorter, pairs of column and value
 * in column order, without zeros. The form follows from the values alone, so the way an event spells them changes no
 * result. A float holds every column number exactly.
 */
public final class Packed {
    public static final float[] EMPTY = {};

    private Packed() {}

    public static boolean isDense(float[] row, int width) {
        return row.length == width;
    }

    /** Packs {@code width} values that start at {@code from}. */
    public static float[] of(float[] values, int from, int width) {
        float[] pairs = sparse(values, from, width);
        return pairs == null ? Arrays.copyOfRange(values, from, from + width) : pairs;
    }

    /** The same, but null where the row is dense. */
    public static float @Nullable [] sparse(float[] values, int from, int width) {
        int filled = 0;
        for (int at = from; at < from + width; at++) {
            if (values[at] != 0 && 2 * ++filled >= width) {
                return null;
            }
        }
        float[] pairs = new float[2 * filled];
        for (int column = 0, at = 0; at < pairs.length; column++) {
            if (values[from + column] != 0) {
                pairs[at++] = (float) column;
                pairs[at++] = values[from + column];
            }
        }
        return pairs;
    }

    /** Packs the values of some columns, which must ascend. */
    public static float[] of(int[] columns, float[] values, int width) {
        float[] pairs = new float[2 * columns.length];
        int at = 0;
        for (int i = 0; i < columns.length; i++) {
            if (values[i] != 0) {
                pairs[at++] = (float) columns[i];
                pairs[at++] = values[i];
            }
        }
        if (at < width) {
            return at == pairs.length ? pairs : Arrays.copyOf(pairs, at);
        }
        float[] dense = new float[width];
        for (int i = 0; i < columns.length; i++) {
            dense[columns[i]] = values[i];
        }
        return dense;
    }

    /** A 1 in each of the ascending {@code columns}. */
    public static float[] ones(int[] columns, int width) {
        float[] ones = new float[columns.length];
        Arrays.fill(ones, 1);
        return of(columns, ones, width);
    }

    public static int entries(float[] row, int width) {
        return isDense(row, width) ? width : row.length / 2;
    }

    public static int column(float[] row, int width, int entry) {
        return isDense(row, width) ? entry : (int) row[2 * entry];
    }

    public static float value(float[] row, int width, int entry) {
        return isDense(row, width) ? row[entry] : row[2 * entry + 1];
    }

    public static float[] unpack(float[] row, int width) {
        if (isDense(row, width)) {
            return row;
        }
        float[] dense = new float[width];
        for (int at = 0; at < row.length; at += 2) {
            dense[(int) row[at]] = row[at + 1];
        }
        return dense;
    }
}
