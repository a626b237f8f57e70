package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Parallel;

/** Learnt values, with their gradient and Adam's running moments. */
public final class Parameter {
    private static final float MEAN_DECAY = 0.9f;
    private static final float SQUARE_DECAY = 0.999f;
    private static final float EPSILON = 1e-8f;
    private static final int GRAIN = 1 << 16;

    public final float[] values;
    final float[] gradient;

    /** Rises whenever the values change, so that a native copy knows when it is stale. */
    int version;

    private final float[] means;
    private final float[] squares;
    private final float[] kept;
    private int steps;

    Parameter(int size) {
        values = new float[size];
        gradient = new float[size];
        means = new float[size];
        squares = new float[size];
        kept = new float[size];
    }

    void step(float rate) {
        steps++;
        version++;
        float meanScale = (float) (rate / (1 - Math.pow(MEAN_DECAY, steps)));
        float squareScale = (float) (1 / (1 - Math.pow(SQUARE_DECAY, steps)));
        Parallel.ranges(
                values.length,
                GRAIN,
                (from, to) -> adam(values, gradient, means, squares, from, to, meanScale, squareScale));
    }

    void keep() {
        System.arraycopy(values, 0, kept, 0, values.length);
    }

    void returnToKept() {
        setTo(kept);
    }

    void setTo(float[] others) {
        System.arraycopy(others, 0, values, 0, values.length);
        version++;
    }

    /** In separate loops, each short enough for the compiler to vectorise. */
    private static void adam(
            float[] values,
            float[] gradient,
            float[] means,
            float[] squares,
            int from,
            int to,
            float meanScale,
            float squareScale) {
        for (int at = from; at < to; at++) {
            means[at] = MEAN_DECAY * means[at] + (1 - MEAN_DECAY) * gradient[at];
        }
        for (int at = from; at < to; at++) {
            squares[at] = SQUARE_DECAY * squares[at] + (1 - SQUARE_DECAY) * gradient[at] * gradient[at];
        }
        for (int at = from; at < to; at++) {
            values[at] -= meanScale * means[at] / ((float) Math.sqrt(squares[at] * squareScale) + EPSILON);
        }
    }
}
