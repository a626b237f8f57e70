package dev.dewpoint.snapshot;

import java.util.Arrays;

/**
 * The edges of one relation into one row.
 *
 * @param total all original edges into the row, kept or not
 * @param edges pairs of source row and count, by source row; in a {@link Part}, what to add to the counts so far
 */
public record Inflow(int row, int total, int[] edges) {
    public static final int[] NO_EDGES = {};

    /** {@code one + factor * other}, without the pairs whose count comes to zero. */
    public static int[] add(int[] one, int[] other, int factor) {
        if (other.length == 0) {
            return one;
        }
        int[] sum = new int[one.length + other.length];
        int size = 0;
        for (int i = 0, j = 0; i < one.length || j < other.length; ) {
            int source = Math.min(
                    i < one.length ? one[i] : Integer.MAX_VALUE, j < other.length ? other[j] : Integer.MAX_VALUE);
            int count = 0;
            if (i < one.length && one[i] == source) {
                count += one[i + 1];
                i += 2;
            }
            if (j < other.length && other[j] == source) {
                count += factor * other[j + 1];
                j += 2;
            }
            if (count != 0) {
                sum[size++] = source;
                sum[size++] = count;
            }
        }
        return size == sum.length ? sum : Arrays.copyOf(sum, size);
    }
}
