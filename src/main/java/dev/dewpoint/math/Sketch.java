package dev.dewpoint.math;

/**
 * A row of {@link #WIDTH} values from -1 to 1, kept as signed bytes, eight to a long. Sums add four 16-bit lanes of a
 * long at once. The Vector API would be somewhat faster in the end, but takes longer to compile than a small graph does
 * to condense.
 */
public final class Sketch {
    public static final int WIDTH = 64;
    public static final int WORDS = WIDTH / Long.BYTES;

    /** The value that serves as a flag. A sum of sketches is positive there if any of them is marked. */
    public static final int MARK = WIDTH - 1;

    private static final float LEVELS = 127;

    /** Adding this leaves a small float's nearest integer in the low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    /** Turns each signed byte into an unsigned one that is 128 more. */
    private static final long BIAS = 0x8080808080808080L;

    private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;

    /** This many bytes fit in a lane. */
    private static final int RUN = 256;

    private Sketch() {}

    /** Adds the sketches {@code table[rows[from..to)]} to {@code into}. */
    public static void addAll(long[] table, int[] rows, int from, int to, float[] into) {
        for (int start = from; start < to; start += RUN) {
            for (int word = 0; word < WORDS; word += 4) {
                addFourWords(table, word, rows, start, Math.min(to, start + RUN), into);
            }
        }
    }

    public static void unpack(long[] table, int row, float[] into) {
        for (int word = 0; word < WORDS; word++) {
            long bytes = table[row * WORDS + word];
            for (int at = 0; at < Long.BYTES; at++) {
                into[word * Long.BYTES + at] = (byte) (bytes >> (8 * at)) * (1 / LEVELS);
            }
        }
    }

    /** Unpacks the sketches {@code table[rows[from..to)]} into the first rows of {@code into}. */
    public static void unpack(long[] table, int[] rows, int from, int to, float[][] into) {
        // The result has to go somewhere, and this place is overwritten next.
        into[0][0] = (float) prefetch(table, rows, from, to);
        for (int at = from; at < to; at++) {
            unpack(table, rows[at], into[at - from]);
        }
    }

    public static void pack(float[] values, long[] table, int row) {
        for (int word = 0; word < WORDS; word++) {
            long bytes = 0;
            for (int at = 0; at < Long.BYTES; at++) {
                int level = Float.floatToRawIntBits(values[word * Long.BYTES + at] * LEVELS + ROUNDER) - Float.floatToRawIntBits(ROUNDER);
                bytes |= (Math.max(-127, Math.min(127, level)) & 0xFFL) << (8 * at);
            }
            table[row * WORDS + word] = bytes;
        }
    }

    public static float squaredDistance(long[] table, int row, long[] otherTable, int otherRow) {
        int sum = 0;
        for (int word = 0; word < WORDS; word++) {
            long one = table[row * WORDS + word];
            long other = otherTable[otherRow * WORDS + word];
            for (int at = 0; at < Long.BYTES; at++) {
                int gap = (byte) (one >> (8 * at)) - (byte) (other >> (8 * at));
                sum += gap * gap;
            }
        }
        return sum / (LEVELS * LEVELS);
    }

    public static boolean isMarked(long[] table, int row) {
        return table[row * WORDS + WORDS - 1] >>> 56 != 0;
    }

    /** Sets the value at {@link #MARK}, which must be zero, to the least positive one. */
    public static void mark(long[] table, int row) {
        table[row * WORDS + WORDS - 1] |= 1L << 56;
    }

    /**
     * Pulls the sketches {@code table[rows[from..to)]} into the cache. Java has no prefetch, but in a loop this tight the
     * misses overlap. The caller must keep the result, or the compiler drops the loads.
     */
    public static long prefetch(long[] table, int[] rows, int from, int to) {
        long sum = 0;
        for (int at = from; at < to; at++) {
            int first = rows[at] * WORDS;
            sum += table[first] + table[first + WORDS - 1];
        }
        return sum;
    }

    private static void addFourWords(long[] table, int word, int[] rows, int from, int to, float[] into) {
        long evenA = 0;
        long evenB = 0;
        long evenC = 0;
        long evenD = 0;
        
        long oddA = 0;
        long oddB = 0;
        long oddC = 0;
        long oddD = 0;
        for (int at = from; at < to; at++) {
            int first = rows[at] * WORDS + word;
            long a = table[first] ^ BIAS;
            long b = table[first + 1] ^ BIAS;
            long c = table[first + 2] ^ BIAS;
            long d = table[first + 3] ^ BIAS;
            evenA += a & EVEN_BYTES;
            evenB += b & EVEN_BYTES;
            evenC += c & EVEN_BYTES;
            evenD += d & EVEN_BYTES;
            oddA += (a >>> 8) & EVEN_BYTES;
            oddB += (b >>> 8) & EVEN_BYTES;
            oddC += (c >>> 8) & EVEN_BYTES;
            oddD += (d >>> 8) & EVEN_BYTES;
        }
        int bias = 128 * (to - from);
        addLanes(evenA, oddA, bias, into, word * Long.BYTES);
        addLanes(evenB, oddB, bias, into, (word + 1) * Long.BYTES);
        addLanes(evenC, oddC, bias, into, (word + 2) * Long.BYTES);
        addLanes(evenD, oddD, bias, into, (word + 3) * Long.BYTES);
    }

    private static void addLanes(long even, long odd, int bias, float[] into, int at) {
        for (int lane = 0; lane < 4; lane++) {
            into[at + 2 * lane] += ((char) (even >> (16 * lane)) - bias) * (1 / LEVELS);
            into[at + 2 * lane + 1] += ((char) (odd >> (16 * lane)) - bias) * (1 / LEVELS);
        }
    }
}
