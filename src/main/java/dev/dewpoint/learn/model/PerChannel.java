package dev.dewpoint.learn.model;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A linear layer of its own for each channel of a row. */
final class PerChannel implements Layer {
    private final List<Linear> layers;
    private final int width;

    PerChannel(Workspace workspace, int channels, int width) {
        this.width = width;
        layers = Stream.generate(() -> new Linear(workspace, width, width))
                .limit(channels)
                .toList();
    }

    @Override
    public float[] forward(float[] input) {
        return join(
                layers.size(),
                width,
                channel -> layers.get(channel).forward(slice(input, channel, layers.size(), width)));
    }

    @Override
    public float[] backward(float[] gradient) {
        return join(
                layers.size(),
                width,
                channel -> layers.get(channel).backward(slice(gradient, channel, layers.size(), width)));
    }

    /** One channel of every row. */
    static float[] slice(float[] rows, int channel, int channels, int width) {
        float[] slice = new float[rows.length / channels];
        for (int start = 0; start < slice.length; start += width) {
            System.arraycopy(rows, start * channels + channel * width, slice, start, width);
        }
        return slice;
    }

    static float[] join(int channels, int width, IntFunction<float[]> slices) {
        float[] rows = {};
        for (int channel = 0; channel < channels; channel++) {
            float[] slice = slices.apply(channel);
            rows = channel == 0 ? new float[Math.multiplyExact(slice.length, channels)] : rows;
            for (int start = 0; start < slice.length; start += width) {
                System.arraycopy(slice, start, rows, start * channels + channel * width, width);
            }
        }
        return rows;
    }
}
