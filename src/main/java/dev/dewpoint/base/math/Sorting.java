package dev.dewpoint.base.math;

import java.util.Arrays;

/** Sorts pairs of small numbers, whose longs have most of their bits in common. */
public final class Sorting {
    private static final int DIGIT_BITS = 11;
    private static final int FEW = 512;

    private Sorting() {}

    /** For values that are not negative. */
    public static void sort(long[] values, int count) {
        if (count < FEW) {
            Arrays.sort(values, 0, count);
        } else {
            sortStably(values, count, 0);
        }
    }

    /** By all but their lowest {@code ignoredBits}, in one pass for each digit in which any of them differ. */
    public static void sortStably(long[] values, int count, int ignoredBits) {
        long differing = 0;
        for (int at = 1; at < count; at++) {
            differing |= values[at] ^ values[0];
        }
        differing &= -1L << ignoredBits;
        int bits = count < FEW ? 4 : DIGIT_BITS;
        int mask = (1 << bits) - 1;
        long[] from = values;
        long[] to = new long[count];
        while (differing != 0) {
            int shift = Long.numberOfTrailingZeros(differing);
            differing &= ~((long) mask << shift);
            int[] starts = new int[mask + 2];
            for (int at = 0; at < count; at++) {
                starts[((int) (from[at] >>> shift) & mask) + 1]++;
            }
            for (int digit = 0; digit < mask; digit++) {
                starts[digit + 1] += starts[digit];
            }
            for (int at = 0; at < count; at++) {
                to[starts[(int) (from[at] >>> shift) & mask]++] = from[at];
            }
            long[] filled = to;
            to = from;
            from = filled;
        }
        System.arraycopy(from, 0, values, 0, count);
    }
}
