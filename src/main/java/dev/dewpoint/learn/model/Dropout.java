package dev.dewpoint.learn.model;

import java.util.SplittableRandom;

/** In training, drops half of the values and doubles the others. */
final class Dropout implements Layer {
    private final Workspace workspace;
    private long seed;

    Dropout(Workspace workspace) {
        this.workspace = workspace;
    }

    @Override
    public float[] forward(float[] input) {
        seed = workspace.training ? workspace.random.nextLong() : 0;
        return masked(input);
    }

    @Override
    public float[] backward(float[] gradient) {
        return masked(gradient);
    }

    private float[] masked(float[] values) {
        if (!workspace.training) {
            return values;
        }
        float[] result = new float[values.length];
        SplittableRandom random = new SplittableRandom(seed);
        for (int start = 0; start < values.length; start += Long.SIZE) {
            long bits = random.nextLong();
            for (int at = start; at < Math.min(values.length, start + Long.SIZE); at++, bits >>>= 1) {
                result[at] = values[at] * (2 * ((int) bits & 1));
            }
        }
        return result;
    }
}
