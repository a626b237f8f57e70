package dev.dewpoint.math;

/** Arithmetic on short rows of floats, in loops that the compiler vectorises or pipelines. */
public final class Vectors {
    private Vectors() {}

    public static void add(float[] values, float[] into) {
        for (int at = 0; at < into.length; at++) {
            into[at] += values[at];
        }
    }

    /** {@code into += factor * signs * values}, over {@code [from, to)}. */
    public static void addScaled(float[] values, float[] signs, float factor, int from, int to, float[] into) {
        for (int at = from; at < to; at++) {
            into[at] += factor * signs[at] * values[at];
        }
    }

    /** The squared length of {@code [from, to)}, which must be a multiple of 4 long. */
    public static float squaredNorm(float[] values, int from, int to) {
        float first = 0;
        float second = 0;
        float third = 0;
        float fourth = 0;
        for (int at = from; at < to; at += 4) {
            first += values[at] * values[at];
            second += values[at + 1] * values[at + 1];
            third += values[at + 2] * values[at + 2];
            fourth += values[at + 3] * values[at + 3];
        }
        return (first + second) + (third + fourth);
    }
}
