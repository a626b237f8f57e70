package dev.dewpoint.learn.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code input x weights + bias}. */
final class Linear implements Layer {
    /** A model that scores a growing graph would otherwise keep buffers for every size that it has had. */
    private static final int MAX_MINI_BATCH_SIZES = 4;

    private final Blas blas;
    private final int inputs;
    private final int outputs;
    private final Parameter weights;
    private final Parameter bias;
    private final Blas.Matrix nativeWeights;
    private final Blas.Matrix nativeGradient;
    private final Map<Integer, Buffers> buffersByRows = new HashMap<>();
    private int nativeVersion = -1;

    private final class Buffers {
        final Blas.Matrix input;
        final Blas.Matrix output;

        /** What {@code input} holds, so that a mini-batch which never changes is copied once. */
        float @Nullable [] source;

        Buffers(int rows) {
            input = blas.matrix(rows, inputs);
            output = blas.matrix(rows, outputs);
        }
    }

    /** With Glorot's start. */
    Linear(Workspace workspace, int inputs, int outputs) {
        this(workspace, inputs, outputs, (float) Math.sqrt(6.0 / (inputs + outputs)));
    }

    Linear(Workspace workspace, int inputs, int outputs, float startLimit) {
        this.blas = workspace.blas;
        this.inputs = inputs;
        this.outputs = outputs;
        weights = workspace.uniform(Math.multiplyExact(inputs, outputs), startLimit);
        bias = workspace.constant(outputs, 0);
        nativeWeights = blas.matrix(inputs, outputs);
        nativeGradient = blas.matrix(inputs, outputs);
    }

    @Override
    public float[] forward(float[] input) {
        int rows = input.length / inputs;
        if (buffersByRows.size() == MAX_MINI_BATCH_SIZES && !buffersByRows.containsKey(rows)) {
            buffersByRows.values().forEach(old -> List.of(old.input, old.output).forEach(blas::free));
            buffersByRows.clear();
        }
        Buffers buffers = buffersByRows.computeIfAbsent(rows, Buffers::new);
        if (buffers.source != input) {
            buffers.input.set(input);
            buffers.source = input;
        }
        if (nativeVersion != weights.version) {
            nativeWeights.set(weights.values);
            nativeVersion = weights.version;
        }
        float[] output = buffers.output
                .multiply(buffers.input, false, nativeWeights, false)
                .get(new float[rows * outputs]);
        for (int start = 0; start < output.length; start += outputs) {
            for (int column = 0; column < outputs; column++) {
                output[start + column] += bias.values[column];
            }
        }
        return output;
    }

    @Override
    public float[] backward(float[] gradient) {
        Buffers buffers = learn(gradient);
        buffers.source = null;
        return buffers.input
                .multiply(buffers.output, false, nativeWeights, true)
                .get(new float[gradient.length / outputs * inputs]);
    }

    /** The half of {@link #backward} that a first layer needs. */
    void setGradients(float[] gradient) {
        learn(gradient);
    }

    private Buffers learn(float[] gradient) {
        Buffers buffers = requireNonNull(buffersByRows.get(gradient.length / outputs));
        nativeGradient
                .multiply(buffers.input, true, buffers.output.set(gradient), false)
                .get(weights.gradient);
        Arrays.fill(bias.gradient, 0);
        for (int start = 0; start < gradient.length; start += outputs) {
            for (int column = 0; column < outputs; column++) {
                bias.gradient[column] += gradient[start + column];
            }
        }
        return buffers;
    }
}
