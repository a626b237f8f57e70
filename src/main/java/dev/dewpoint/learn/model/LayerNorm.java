package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Parallel;
import java.util.Arrays;

/** Gives each row the mean 0 and the variance 1, and then a learnt gain and bias. */
final class LayerNorm implements Layer {
    private static final float EPSILON = 1e-5f;

    private final int width;
    private final Parameter gain;
    private final Parameter bias;
    private float[] normal = {};
    private float[] scales = {};

    LayerNorm(Workspace workspace, int width) {
        this.width = width;
        gain = workspace.constant(width, 1);
        bias = workspace.constant(width, 0);
    }

    @Override
    public float[] forward(float[] input) {
        float[] output = new float[input.length];
        normal = new float[input.length];
        scales = new float[input.length / width];
        Parallel.each(scales.length, row -> {
            int start = row * width;
            double sum = 0;
            double squares = 0;
            for (int at = start; at < start + width; at++) {
                sum += input[at];
                squares += (double) input[at] * input[at];
            }
            float mean = (float) (sum / width);
            float scale =
                    (float) (1 / Math.sqrt(Math.max(0, squares / width - (sum / width) * (sum / width)) + EPSILON));
            for (int column = 0; column < width; column++) {
                float value = (input[start + column] - mean) * scale;
                normal[start + column] = value;
                output[start + column] = value * gain.values[column] + bias.values[column];
            }
            scales[row] = scale;
        });
        return output;
    }

    @Override
    public float[] backward(float[] gradient) {
        float[] result = new float[gradient.length];
        Arrays.fill(gain.gradient, 0);
        Arrays.fill(bias.gradient, 0);
        for (int row = 0; row < scales.length; row++) {
            int start = row * width;
            float sum = 0;
            float along = 0;
            for (int column = 0; column < width; column++) {
                float incoming = gradient[start + column];
                gain.gradient[column] += incoming * normal[start + column];
                bias.gradient[column] += incoming;
                result[start + column] = incoming * gain.values[column];
                sum += result[start + column];
                along += result[start + column] * normal[start + column];
            }
            float mean = sum / width;
            float slope = along / width;
            float scale = scales[row];
            for (int at = start; at < start + width; at++) {
                result[at] = scale * (result[at] - mean - normal[at] * slope);
            }
        }
        return result;
    }
}
