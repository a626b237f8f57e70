package dev.dewpoint.math;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
/**
 * Arithmetic on unpacked sketches. A {@code mask} has 1 or -1 for the values that take part, and 0 for the others.
 *
 * <p>All kernels keep to the preferred species, as Java 17 boxes vectors once it has seen two. The launcher has every
 * method whose name ends in Kernel compiled early and on its own, with those that end in Lanes inlined.
 */
public final class Vectors {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final int LANES = FLOATS.length();
    static final float[] ZEROS = new float[Sketch.WIDTH];

    private Vectors() {}

    public static void add(float[] values, float[] into) {
        for (int at = 0; at < into.length; at++) {
            into[at] += values[at];
        }
    }

    /** {@code into += factor * mask * values}. */
    public static void addScaled(float[] values, float[] mask, float factor, float[] into) {
        addScaledKernel(values, mask, factor, into);
    }

    /** {@code scratch} is as wide as a sketch. */
    public static float squaredNorm(float[] values, float[] mask, float[] scratch) {
        // reduceLanes may add in one order before a method is compiled and in another after, which would change results.
        squaresKernel(values, mask, scratch);
        float sum = 0;
        for (int lane = 0; lane < LANES; lane += 4) {
            sum += (scratch[lane] + scratch[lane + 1]) + (scratch[lane + 2] + scratch[lane + 3]);
        }
        return sum;
    }

    private static void addScaledKernel(float[] values, float[] mask, float factor, float[] into) {
        for (int at = 0; at < Sketch.WIDTH; at += LANES) {
            FloatVector scaled = FloatVector.fromArray(FLOATS, mask, at).mul(factor).mul(FloatVector.fromArray(FLOATS, values, at));
            scaled.add(FloatVector.fromArray(FLOATS, into, at)).intoArray(into, at);
        }
    }

    private static void squaresKernel(float[] values, float[] mask, float[] into) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int at = 0; at < Sketch.WIDTH; at += LANES) {
            FloatVector next = FloatVector.fromArray(FLOATS, values, at).mul(FloatVector.fromArray(FLOATS, mask, at));
            sums = sums.add(next.mul(next));
        }
        sums.intoArray(into, 0);
    }
}
