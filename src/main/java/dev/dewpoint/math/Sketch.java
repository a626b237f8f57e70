package dev.dewpoint.math;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * A row of {@link #WIDTH} values from -1 to 1, kept as signed bytes, four to an int. Value {@code 32 b + 8 k + i} is
 * byte {@code k} of int {@code 8 b + i}, so shifts alone unpack a vector of ints.
 */
public final class Sketch {
    public static final int WIDTH = 96;
    public static final int INTS = WIDTH / 4;

    private static final float LEVELS = 127;
    private static final int LANES = Vectors.LANES;
    private static final VectorSpecies<Float> FLOATS = Vectors.FLOATS;
    private static final VectorSpecies<Integer> WORDS = LANES == 8 ? IntVector.SPECIES_256 : IntVector.SPECIES_128;

    /** Adding this leaves a small float's nearest integer in the low bits. Java 17 has no vector cast for that. */
    private static final float ROUNDER = 0x1.8p23f;

    /** A run of this many sketches stays in the cache while its blocks are summed one after another. */
    private static final int RUN = 256;

    private Sketch() {}

    /** Adds the sketches {@code table[rows[from..to)]} to {@code into}. */
    public static void addAll(int[] table, int[] rows, int from, int to, float[] into) {
        for (int start = from; start < to; start += RUN) {
            for (int word = 0; word < INTS; word += LANES) {
                addBlock(table, word, rows, start, Math.min(to, start + RUN), into);
            }
        }
    }

    /** Unpacks the sketch {@code table[rows[at]]}. */
    public static void unpack(int[] table, int[] rows, int at, float[] into) {
        Arrays.fill(into, 0);
        addAll(table, rows, at, at + 1, into);
    }

    public static void pack(float[] values, int[] table, int row) {
        for (int word = 0; word < INTS; word += LANES) {
            IntVector packed = IntVector.zero(WORDS);
            for (int part = 0; part < 4; part++) {
                FloatVector value = FloatVector.fromArray(FLOATS, values, firstValue(word) + 8 * part);
                IntVector level =
                        value.mul(LEVELS).add(ROUNDER).reinterpretAsInts().sub(Float.floatToRawIntBits(ROUNDER));
                packed = packed.or(level.max(-127).min(127).and(0xFF).lanewise(VectorOperators.LSHL, 8 * part));
            }
            packed.intoArray(table, row * INTS + word);
        }
    }

    public static float squaredDistance(int[] table, int row, int[] otherTable, int otherRow) {
        IntVector sums = IntVector.zero(WORDS);
        for (int word = 0; word < INTS; word += LANES) {
            IntVector one = IntVector.fromArray(WORDS, table, row * INTS + word);
            IntVector other = IntVector.fromArray(WORDS, otherTable, otherRow * INTS + word);
            for (int shift = 0; shift < 32; shift += 8) {
                IntVector gap = one.lanewise(VectorOperators.LSHL, shift)
                        .lanewise(VectorOperators.ASHR, 24)
                        .sub(other.lanewise(VectorOperators.LSHL, shift).lanewise(VectorOperators.ASHR, 24));
                sums = sums.add(gap.mul(gap));
            }
        }
        return sums.reduceLanes(VectorOperators.ADD) / (LEVELS * LEVELS);
    }

    /** Whether the last value is positive. */
    public static boolean isMarked(int[] table, int row) {
        return table[row * INTS + INTS - 1] >> 24 > 0;
    }

    /** Sets the last value, which must be zero, to the least positive one. */
    public static void mark(int[] table, int row) {
        table[row * INTS + INTS - 1] |= 1 << 24;
    }

    private static void addBlock(int[] table, int word, int[] rows, int from, int to, float[] into) {
        IntVector first = IntVector.zero(WORDS);
        IntVector second = first;
        IntVector third = first;
        IntVector fourth = first;
        for (int at = from; at < to; at++) {
            IntVector packed = IntVector.fromArray(WORDS, table, rows[at] * INTS + word);
            first = first.add(packed.lanewise(VectorOperators.LSHL, 24).lanewise(VectorOperators.ASHR, 24));
            second = second.add(packed.lanewise(VectorOperators.LSHL, 16).lanewise(VectorOperators.ASHR, 24));
            third = third.add(packed.lanewise(VectorOperators.LSHL, 8).lanewise(VectorOperators.ASHR, 24));
            fourth = fourth.add(packed.lanewise(VectorOperators.ASHR, 24));
        }
        int value = firstValue(word);
        addLevels(first, into, value);
        addLevels(second, into, value + 8);
        addLevels(third, into, value + 16);
        addLevels(fourth, into, value + 24);
    }

    private static void addLevels(IntVector levels, float[] into, int at) {
        FloatVector values = levels.add(Float.floatToRawIntBits(ROUNDER))
                .reinterpretAsFloats()
                .sub(ROUNDER);
        values.mul(1 / LEVELS).add(FloatVector.fromArray(FLOATS, into, at)).intoArray(into, at);
    }

    private static int firstValue(int word) {
        return word / 8 * 32 + word % 8;
    }
}
