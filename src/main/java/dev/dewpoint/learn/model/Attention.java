package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Vectors;

/** One head across the channels of each row, added to its input through a gate that starts shut. */
final class Attention implements Layer {
    private final int channels;
    private final int width;
    private final int narrow;
    private final Linear query;
    private final Linear key;
    private final Linear value;
    private final Parameter gate;
    private float[] queries = {};
    private float[] keys = {};
    private float[] values = {};
    private float[] mixed = {};

    /** Per row, channels by channels: how much each listens to each. */
    private float[] shares = {};

    Attention(Workspace workspace, int channels, int width) {
        this.channels = channels;
        this.width = width;
        narrow = Math.max(1, width / 4);
        query = new Linear(workspace, width, narrow);
        key = new Linear(workspace, width, narrow);
        value = new Linear(workspace, width, width);
        gate = workspace.constant(1, 0);
    }

    @Override
    public float[] forward(float[] input) {
        queries = query.forward(input);
        keys = key.forward(input);
        values = value.forward(input);
        shares = pairwise(queries, keys, narrow);
        Vectors.scale(shares, (float) (1 / Math.sqrt(narrow)));
        for (int start = 0; start < shares.length; start += channels) {
            Loss.softmax(shares, start, channels);
        }
        mixed = mix(shares, false, values, width);
        float[] output = input.clone();
        Vectors.addScaled(mixed, gate.values[0], output);
        return output;
    }

    @Override
    public float[] backward(float[] gradient) {
        gate.gradient[0] = Vectors.dot(gradient, mixed);
        float[] ofMixed = gradient.clone();
        Vectors.scale(ofMixed, gate.values[0]);
        float[] ofScores = pairwise(ofMixed, values, width);
        for (int start = 0; start < shares.length; start += channels) {
            float mean = 0;
            for (int at = start; at < start + channels; at++) {
                mean += shares[at] * ofScores[at];
            }
            for (int at = start; at < start + channels; at++) {
                ofScores[at] = shares[at] * (ofScores[at] - mean) / (float) Math.sqrt(narrow);
            }
        }
        float[] result = value.backward(mix(shares, true, ofMixed, width));
        Vectors.add(query.backward(mix(ofScores, false, keys, narrow)), result);
        Vectors.add(key.backward(mix(ofScores, true, queries, narrow)), result);
        Vectors.add(gradient, result);
        return result;
    }

    /** Per row, the products of each channel of {@code left} with each of {@code right}. */
    private float[] pairwise(float[] left, float[] right, int length) {
        float[] products = new float[left.length / length * channels];
        Parallel.each(products.length / (channels * channels), row -> {
            for (int one = row * channels; one < (row + 1) * channels; one++) {
                for (int other = 0; other < channels; other++) {
                    products[one * channels + other] =
                            Vectors.dot(left, one * length, right, (row * channels + other) * length, length);
                }
            }
        });
        return products;
    }

    /** Per row, the product of its square of {@code factors} with its channels of {@code parts}. */
    private float[] mix(float[] factors, boolean transposed, float[] parts, int length) {
        float[] result = new float[parts.length];
        Parallel.each(factors.length / (channels * channels), row -> {
            int first = row * channels;
            for (int one = 0; one < channels; one++) {
                for (int other = 0; other < channels; other++) {
                    float factor =
                            factors[transposed ? (first + other) * channels + one : (first + one) * channels + other];
                    Vectors.addScaled(parts, (first + other) * length, factor, result, (first + one) * length, length);
                }
            }
        });
        return result;
    }
}
