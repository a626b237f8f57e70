package dev.dewpoint.base.math;

import static dev.dewpoint.base.math.Vectors.exactLanes;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * A row of {@link #WIDTH} values from -1 to 1, kept as signed bytes, four to an int. Value {@code 16 k + i} is byte
 * {@code k} of int {@code i}, so shifts alone unpack a vector of ints.
 */
public final class Sketch {
    public static final int WIDTH = 64;
    public static final int WORDS = WIDTH / 4;

    /** The value that serves as a flag. A sum of sketches is positive there if any of them is marked. */
    public static final int MARK = WIDTH - 1;

    private static final VectorSpecies<Float> FLOATS = Vectors.FLOATS;
    private static final VectorSpecies<Integer> INTS = Vectors.INTS;
    private static final int LANES = Vectors.LANES;
    private static final float LEVELS = 127;

    /** Adding this leaves a float's nearest integer, up to 2^22, in the low bits. Java 17 has no vector cast for that. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);

    /** The sum of this many bytes is within the range of {@link #ROUNDER}. */
    private static final int RUN = 1 << 14;

    private Sketch() {}

    /** Copies the sketches of {@code slots[from..to)}, which lie in pages of 2 to the {@code bits}, to {@code into}. */
    public static void gather(int[][] pages, int bits, int[] slots, int from, int to, int[] into) {
        for (int word = 0; word < WORDS; word += LANES) {
            gatherKernel(pages, bits, word, slots, from, to, into);
        }
    }

    /** Sets {@code into} to the sum of the sketches {@code from..to}, of which there is at least one. */
    public static void sum(int[] sketches, int from, int to, float[] into) {
        addUp(sketches, from, to, Vectors.ZEROS, into);
    }

    /** The same, added to what {@code into} has. */
    public static void add(int[] sketches, int from, int to, float[] into) {
        addUp(sketches, from, to, into, into);
    }

    public static void unpack(int[] sketches, int at, float[] into) {
        sum(sketches, at, at + 1, into);
    }

    public static void pack(float[] values, int[] table, int row) {
        for (int word = 0; word < WORDS; word += LANES) {
            packKernel(values, word, table, row * WORDS + word);
        }
    }

    public static float squaredDistance(int[] table, int row, int[] otherTable, int otherRow) {
        int sum = 0;
        for (int word = 0; word < WORDS; word += LANES) {
            sum += distanceKernel(table, row * WORDS + word, otherTable, otherRow * WORDS + word);
        }
        return sum / (LEVELS * LEVELS);
    }

    public static float value(int[] table, int row, int place) {
        return (byte) (table[row * WORDS + place % WORDS] >> (place / WORDS * 8)) / LEVELS;
    }

    public static boolean isMarked(int[] table, int row) {
        return marks(table[row * WORDS + WORDS - 1]);
    }

    /** Whether the last int of a sketch has the mark. */
    public static boolean marks(int lastWord) {
        return lastWord >>> 24 != 0;
    }

    /** Sets the value at {@link #MARK}, which must be zero, to the least positive one. */
    public static void mark(int[] table, int row) {
        table[row * WORDS + WORDS - 1] |= 1 << 24;
    }

    private static void addUp(int[] sketches, int from, int to, float[] base, float[] into) {
        for (int start = from; start < to; start += RUN) {
            for (int word = 0; word < WORDS; word += LANES) {
                sumKernel(sketches, word, start, Math.min(to, start + RUN), start == from ? base : into, into);
            }
        }
    }

    /** Java has no prefetch, but in a loop this tight the cache misses overlap. */
    private static void gatherKernel(int[][] pages, int bits, int word, int[] slots, int from, int to, int[] into) {
        int mask = (1 << bits) - 1;
        for (int at = from; at < to; at++) {
            IntVector.fromArray(INTS, pages[slots[at] >> bits], (slots[at] & mask) * WORDS + word)
                    .intoArray(into, (at - from) * WORDS + word);
        }
    }

    private static void sumKernel(int[] table, int word, int from, int to, float[] base, float[] into) {
        IntVector first = IntVector.broadcast(INTS, ROUNDER_BITS);
        IntVector second = first;
        IntVector third = first;
        IntVector fourth = first;
        for (int at = from; at < to; at++) {
            IntVector packed = IntVector.fromArray(INTS, table, at * WORDS + word);
            first = exactLanes(first).add(byteLanes(packed, 0));
            second = exactLanes(second).add(byteLanes(packed, 1));
            third = exactLanes(third).add(byteLanes(packed, 2));
            fourth = exactLanes(fourth).add(byteLanes(packed, 3));
        }
        storeLanes(first, base, into, word);
        storeLanes(second, base, into, word + WORDS);
        storeLanes(third, base, into, word + 2 * WORDS);
        storeLanes(fourth, base, into, word + 3 * WORDS);
    }

    private static void packKernel(float[] values, int word, int[] table, int at) {
        levelLanes(values, word, 0)
                .or(levelLanes(values, word, 1))
                .or(levelLanes(values, word, 2))
                .or(levelLanes(values, word, 3))
                .intoArray(table, at);
    }

    private static int distanceKernel(int[] table, int at, int[] otherTable, int otherAt) {
        IntVector one = IntVector.fromArray(INTS, table, at);
        IntVector other = IntVector.fromArray(INTS, otherTable, otherAt);
        return squaredGapLanes(one, other, 0)
                .add(squaredGapLanes(one, other, 1))
                .add(squaredGapLanes(one, other, 2))
                .add(squaredGapLanes(one, other, 3))
                .reduceLanes(VectorOperators.ADD);
    }

    private static IntVector byteLanes(IntVector packed, int part) {
        return packed.lanewise(VectorOperators.LSHL, 24 - 8 * part).lanewise(VectorOperators.ASHR, 24);
    }

    private static void storeLanes(IntVector rounded, float[] base, float[] into, int at) {
        exactLanes(rounded)
                .reinterpretAsFloats()
                .sub(ROUNDER)
                .mul(1 / LEVELS)
                .add(FloatVector.fromArray(FLOATS, base, at))
                .intoArray(into, at);
    }

    private static IntVector levelLanes(float[] values, int word, int part) {
        IntVector rounded = FloatVector.fromArray(FLOATS, values, word + part * WORDS)
                .mul(LEVELS)
                .add(ROUNDER)
                .reinterpretAsInts();
        return rounded.max(ROUNDER_BITS - 127)
                .min(ROUNDER_BITS + 127)
                .and(0xFF)
                .lanewise(VectorOperators.LSHL, 8 * part);
    }

    private static IntVector squaredGapLanes(IntVector one, IntVector other, int part) {
        IntVector gap = byteLanes(one, part).sub(byteLanes(other, part));
        return gap.mul(gap);
    }
}
