package dev.dewpoint.math;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Arithmetic on short rows of floats whose lengths are multiples of {@link #STEP}. */
public final class Vectors {
    public static final int STEP = 8;

    /** At most {@link #STEP} lanes, so that one layout in memory suits every processor. */
    static final VectorSpecies<Float> FLOATS =
            FloatVector.SPECIES_PREFERRED.length() >= STEP ? FloatVector.SPECIES_256 : FloatVector.SPECIES_128;

    static final int LANES = FLOATS.length();

    private Vectors() {}

    public static void add(float[] values, float[] into) {
        for (int at = 0; at < into.length; at += LANES) {
            FloatVector.fromArray(FLOATS, into, at)
                    .add(FloatVector.fromArray(FLOATS, values, at))
                    .intoArray(into, at);
        }
    }

    /** {@code into += factor * signs * values}, over {@code [from, to)}. */
    public static void addScaled(float[] values, float[] signs, float factor, int from, int to, float[] into) {
        FloatVector factors = FloatVector.broadcast(FLOATS, factor);
        for (int at = from; at < to; at += LANES) {
            FloatVector scaled = FloatVector.fromArray(FLOATS, signs, at).mul(factors);
            FloatVector.fromArray(FLOATS, values, at)
                    .fma(scaled, FloatVector.fromArray(FLOATS, into, at))
                    .intoArray(into, at);
        }
    }

    /** The squared length of {@code [from, to)}. {@code scratch} has {@link #STEP} places. */
    public static float squaredNorm(float[] values, int from, int to, float[] scratch) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int at = from; at < to; at += LANES) {
            FloatVector next = FloatVector.fromArray(FLOATS, values, at);
            sums = next.fma(next, sums);
        }
        // reduceLanes may add in one order before a method is compiled and in another after, which would change
        // results.
        sums.intoArray(scratch, 0);
        float sum = 0;
        for (int lane = 0; lane < LANES; lane++) {
            sum += scratch[lane];
        }
        return sum;
    }
}
