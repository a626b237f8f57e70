package dev.dewpoint.base.math;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Arithmetic on rows of floats. A {@code mask} is for unpacked sketches: it has 1 or -1 for the values that take part, and 0 for the others.
 *
 * <p>All kernels keep to the preferred species, as Java 17 boxes vectors once it has seen two. The launcher has every
 * method whose name ends in Kernel compiled early and on its own, with those that end in Lanes inlined.
 */
public final class Vectors {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final int LANES = FLOATS.length();
    static final float[] ZEROS = new float[Sketch.WIDTH];

    private static final Class<?> FLOAT_CLASS = FLOATS.vectorType();
    private static final Class<?> INT_CLASS = INTS.vectorType();

    private Vectors() {}

    public static void scale(float[] values, float factor) {
        for (int at = 0; at < values.length; at++) {
            values[at] *= factor;
        }
    }

    public static float dot(float[] one, float[] other) {
        return dot(one, 0, other, 0, one.length);
    }

    public static float dot(float[] one, int from, float[] other, int otherFrom, int length) {
        float[] lanes = new float[LANES];
        int whole = length - length % LANES;
        dotKernel(one, from, other, otherFrom, whole, lanes);
        float sum = sumOfLanes(lanes);
        for (int at = whole; at < length; at++) {
            sum += one[from + at] * other[otherFrom + at];
        }
        return sum;
    }

    public static void addScaled(float[] values, float factor, float[] into) {
        addScaled(values, 0, factor, into, 0, into.length);
    }

    public static void addScaled(float[] values, int from, float factor, float[] into, int intoFrom, int length) {
        int whole = length - length % LANES;
        addKernel(values, from, factor, into, intoFrom, whole);
        for (int at = whole; at < length; at++) {
            into[intoFrom + at] += factor * values[from + at];
        }
    }

    public static void add(float[] values, float[] into) {
        addScaled(values, 1, into);
    }

    /** {@code into += factor * mask * values}. */
    public static void addScaled(float[] values, float[] mask, float factor, float[] into) {
        addScaledKernel(values, mask, factor, into);
    }

    /** Centres, scales and clips whole vectors of {@code values}. Returns how many values those hold. */
    public static int standardise(float[] values, float[] centres, float[] factors, float limit, float[] into) {
        int whole = values.length - values.length % LANES;
        standardKernel(values, centres, factors, limit, into, whole);
        return whole;
    }

    /** {@code scratch} is as wide as a sketch. */
    public static float squaredNorm(float[] values, float[] mask, float[] scratch) {
        squaresKernel(values, mask, scratch);
        return sumOfLanes(scratch);
    }

    /**
     * For a vector that a loop carries. The compiler knows its class only from a profile, which it skips while it is busy,
     * and would then box the vector for good.
     */
    static FloatVector exactLanes(FloatVector carried) {
        return (FloatVector) FLOAT_CLASS.cast(carried);
    }

    static IntVector exactLanes(IntVector carried) {
        return (IntVector) INT_CLASS.cast(carried);
    }

    /** reduceLanes may add in one order before a method is compiled and in another after, which would change results. */
    private static float sumOfLanes(float[] scratch) {
        float sum = 0;
        for (int lane = 0; lane < LANES; lane += 4) {
            sum += (scratch[lane] + scratch[lane + 1]) + (scratch[lane + 2] + scratch[lane + 3]);
        }
        return sum;
    }

    private static void addKernel(float[] values, int from, float factor, float[] into, int intoFrom, int length) {
        for (int at = 0; at < length; at += LANES) {
            FloatVector scaled =
                    FloatVector.fromArray(FLOATS, values, from + at).mul(factor);
            scaled.add(FloatVector.fromArray(FLOATS, into, intoFrom + at)).intoArray(into, intoFrom + at);
        }
    }

    private static void standardKernel(
            float[] values, float[] centres, float[] factors, float limit, float[] into, int length) {
        for (int at = 0; at < length; at += LANES) {
            FloatVector.fromArray(FLOATS, values, at)
                    .sub(FloatVector.fromArray(FLOATS, centres, at))
                    .mul(FloatVector.fromArray(FLOATS, factors, at))
                    .min(limit)
                    .max(-limit)
                    .intoArray(into, at);
        }
    }

    private static void dotKernel(float[] one, int from, float[] other, int otherFrom, int length, float[] into) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int at = 0; at < length; at += LANES) {
            sums = exactLanes(sums)
                    .add(FloatVector.fromArray(FLOATS, one, from + at)
                            .mul(FloatVector.fromArray(FLOATS, other, otherFrom + at)));
        }
        exactLanes(sums).intoArray(into, 0);
    }

    private static void addScaledKernel(float[] values, float[] mask, float factor, float[] into) {
        for (int at = 0; at < Sketch.WIDTH; at += LANES) {
            FloatVector scaled =
                    FloatVector.fromArray(FLOATS, mask, at).mul(factor).mul(FloatVector.fromArray(FLOATS, values, at));
            scaled.add(FloatVector.fromArray(FLOATS, into, at)).intoArray(into, at);
        }
    }

    private static void squaresKernel(float[] values, float[] mask, float[] into) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int at = 0; at < Sketch.WIDTH; at += LANES) {
            FloatVector next = FloatVector.fromArray(FLOATS, values, at).mul(FloatVector.fromArray(FLOATS, mask, at));
            sums = exactLanes(sums).add(next.mul(next));
        }
        exactLanes(sums).intoArray(into, 0);
    }
}
