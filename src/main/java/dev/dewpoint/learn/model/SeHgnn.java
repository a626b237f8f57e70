package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SeHGNN (Yang et al., AAAI 2023): a projection for each metapath's means, attention across them, and a classifier. The
 * original normalises the logits over the mini-batch; this does not, so that no prediction depends on its mini-batch.
 */
public final class SeHgnn implements AutoCloseable {
    private final Workspace workspace;
    private final int width;
    private final List<Projection> projections;
    private final Layer fusion;
    private final @Nullable Linear residual;
    private final Layer classifier;

    /**
     * The model's size and parts.
     *
     * @param residual adds a map of the node's own features to what attention gives
     * @param centred reads each metapath as a direction from the training rows' mean
     */
    public record Shape(int width, int taskLayers, boolean residual, boolean centred) {
        public static final int MAX_WIDTH = 4096;
        public static final int MAX_TASK_LAYERS = 16;

        public Shape(int width, int taskLayers, boolean residual) {
            this(width, taskLayers, residual, false);
        }
    }

    public SeHgnn(List<Integer> channelWidths, int classes, Shape shape, long seed) {
        workspace = new Workspace(seed);
        width = shape.width();
        int channels = channelWidths.size();
        projections = channelWidths.stream()
                .<Projection>map(inputs -> shape.centred()
                        ? new Projection.Centred(workspace, inputs, width)
                        : new Projection.Plain(workspace, inputs, width))
                .toList();

        List<Layer> layers = new ArrayList<>(List.of(new Dropout(workspace)));
        for (int layer = 0; layer < 2; layer++) {
            layers.addAll(List.of(
                    new PerChannel(workspace, channels, width),
                    new LayerNorm(workspace, channels * width),
                    new Prelu(workspace),
                    new Dropout(workspace)));
        }
        layers.addAll(
                List.of(new Attention(workspace, channels, width), new Linear(workspace, channels * width, width)));
        fusion = Layer.chain(layers);
        residual = shape.residual() ? new Linear(workspace, channelWidths.get(0), width) : null;

        List<Layer> head = new ArrayList<>(List.of(new Prelu(workspace), new Dropout(workspace)));
        for (int layer = 1; layer < shape.taskLayers(); layer++) {
            head.addAll(List.of(
                    new Linear(workspace, width, width),
                    new LayerNorm(workspace, width),
                    new Prelu(workspace),
                    new Dropout(workspace)));
        }
        head.add(new Linear(workspace, width, classes));
        classifier = Layer.chain(head);
    }

    public List<Parameter> parameters() {
        return workspace.parameters;
    }

    /** What the classifier sees of each row. */
    public float[] encode(MiniBatch miniBatch, boolean training) {
        workspace.training = training;
        float[] fused = fusion.forward(PerChannel.join(
                projections.size(),
                width,
                channel -> projections.get(channel).forward(miniBatch.channels().get(channel))));
        if (residual != null) {
            Vectors.add(residual.forward(miniBatch.channels().get(0)), fused);
        }
        return fused;
    }

    float[] logits(MiniBatch miniBatch, boolean training) {
        return classifier.forward(encode(miniBatch, training));
    }

    /** Sets every parameter's gradient from that of the last logits. */
    void backward(float[] gradient) {
        float[] ofFused = classifier.backward(gradient);
        if (residual != null) {
            residual.setGradients(ofFused);
        }
        float[] ofProjected = fusion.backward(ofFused);
        for (int channel = 0; channel < projections.size(); channel++) {
            projections.get(channel).setGradients(PerChannel.slice(ofProjected, channel, projections.size(), width));
        }
    }

    @Override
    public void close() {
        workspace.close();
    }
}
