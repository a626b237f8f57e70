package dev.dewpoint.learn.model;

/** Maps one metapath's means to the model's width. Nothing comes before it, so its input needs no gradient. */
sealed interface Projection {
    float[] forward(float[] means);

    void setGradients(float[] gradient);

    /** SeHGNN's own. */
    record Plain(Linear map) implements Projection {
        /** Large, so that the widest layers change slowly and do not learn a few training nodes by heart. */
        private static final float START = 0.5f;

        Plain(Workspace workspace, int inputs, int width) {
            this(new Linear(workspace, inputs, width, START));
        }

        @Override
        public float[] forward(float[] means) {
            return map.forward(means);
        }

        @Override
        public void setGradients(float[] gradient) {
            map.setGradients(gradient);
        }
    }

    /**
     * For training on a few averaged rows, and scoring real nodes. Those lie much further from the mean, so only a row's
     * direction from it counts. They also vary where the rows do not, and there the weights keep their start, so that is
     * small.
     */
    record Centred(Centring centring, Linear map, LayerNorm norm) implements Projection {
        Centred(Workspace workspace, int inputs, int width) {
            this(
                    new Centring(workspace, inputs),
                    new Linear(workspace, inputs, width, (float) (1 / Math.sqrt(inputs))),
                    new LayerNorm(workspace, width));
        }

        @Override
        public float[] forward(float[] means) {
            return norm.forward(map.forward(centring.apply(means)));
        }

        @Override
        public void setGradients(float[] gradient) {
            map.setGradients(norm.backward(gradient));
        }
    }
}
