package dev.dewpoint.learn.model;

import java.util.List;

/** A step of a network, on a row-major mini-batch. Neither method changes its argument. */
interface Layer {
    float[] forward(float[] input);

    /** For the last {@link #forward}: sets the gradients of its parameters, and returns that of its input. */
    float[] backward(float[] gradient);

    static Layer chain(List<Layer> layers) {
        return new Layer() {
            @Override
            public float[] forward(float[] input) {
                float[] values = input;
                for (Layer layer : layers) {
                    values = layer.forward(values);
                }
                return values;
            }

            @Override
            public float[] backward(float[] gradient) {
                float[] values = gradient;
                for (int at = layers.size() - 1; at >= 0; at--) {
                    values = layers.get(at).backward(values);
                }
                return values;
            }
        };
    }
}
