package dev.dewpoint.learn.model;

/** A rectifier whose slope below zero is learnt. */
final class Prelu implements Layer {
    private final Parameter slope;
    private float[] input = {};

    Prelu(Workspace workspace) {
        slope = workspace.constant(1, 0.25f);
    }

    @Override
    public float[] forward(float[] values) {
        input = values;
        float[] output = new float[values.length];
        float below = slope.values[0];
        for (int at = 0; at < output.length; at++) {
            output[at] = Math.max(values[at], 0) + below * Math.min(values[at], 0);
        }
        return output;
    }

    @Override
    public float[] backward(float[] gradient) {
        float[] result = new float[gradient.length];
        float[] slopes = {1, slope.values[0]};
        double sum = 0;
        for (int at = 0; at < result.length; at++) {
            // By the sign bit, as a branch could not be predicted.
            int negative = Float.floatToRawIntBits(input[at]) >>> 31;
            result[at] = gradient[at] * slopes[negative];
            sum += gradient[at] * input[at] * negative;
        }
        slope.gradient[0] = (float) sum;
        return result;
    }
}
