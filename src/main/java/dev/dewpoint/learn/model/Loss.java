package dev.dewpoint.learn.model;

import dev.dewpoint.base.graph.Schema;

/** Cross-entropy against class shares: over the classes or, with several labels a node, for each by itself. */
public record Loss(int classes, boolean multilabel) {

    public static Loss of(Schema schema) {
        return new Loss(schema.classes().size(), schema.multilabel());
    }

    /** Whether a node gets one of two answers. */
    boolean isYesOrNo() {
        return classes == (multilabel ? 1 : 2);
    }

    /** The logit that gives a class this share. */
    float logitOf(double share) {
        double against = multilabel ? 1 - share : 1;
        return (float) Math.log(Math.max(share, Float.MIN_NORMAL) / Math.max(against, Float.MIN_NORMAL));
    }

    /** Returns the mean loss, and turns {@code logits} into its gradient. */
    double toGradient(float[] logits, float[] targets) {
        double sum = 0;
        int terms = multilabel ? logits.length : logits.length / classes;
        for (int start = 0; start < logits.length && !multilabel; start += classes) {
            softmax(logits, start, classes);
        }
        for (int at = 0; at < logits.length; at++) {
            float chance = logits[at];
            if (multilabel) {
                sum += Math.max(logits[at], 0) - logits[at] * targets[at] + Math.log1p(Math.exp(-Math.abs(logits[at])));
                chance = (float) (1 / (1 + Math.exp(-logits[at])));
            } else {
                sum -= targets[at] * Math.log(Math.max(chance, Float.MIN_NORMAL));
            }
            logits[at] = (chance - targets[at]) / terms;
        }
        return sum / terms;
    }

    static void softmax(float[] values, int start, int count) {
        float most = values[start];
        for (int at = start; at < start + count; at++) {
            most = Math.max(most, values[at]);
        }
        float sum = 0;
        for (int at = start; at < start + count; at++) {
            values[at] = (float) Math.exp(values[at] - most);
            sum += values[at];
        }
        for (int at = start; at < start + count; at++) {
            values[at] /= sum;
        }
    }
}
