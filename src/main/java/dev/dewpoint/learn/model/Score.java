package dev.dewpoint.learn.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** F1 in percent: over all decisions, and as the mean over the classes that occur; and the summed loss. */
public record Score(double micro, double macro, double loss) {

    public static Score of(SeHgnn model, List<MiniBatch> miniBatches, Loss loss) {
        int classes = loss.classes();
        double[] hits = new double[classes];
        double[] mentions = new double[classes];
        double sum = 0;
        for (MiniBatch miniBatch : miniBatches) {
            float[] logits = model.logits(miniBatch, false);
            add(logits, miniBatch.targets(), loss, hits, mentions);
            sum += miniBatch.rows() * loss.toGradient(logits, miniBatch.targets());
        }
        return of(hits, mentions, sum);
    }

    static void add(float[] logits, float[] targets, Loss loss, double[] hits, double[] mentions) {
        for (int start = 0; start < logits.length; start += loss.classes()) {
            int best = 0;
            for (int index = 1; index < loss.classes(); index++) {
                best = logits[start + index] > logits[start + best] ? index : best;
            }
            for (int index = 0; index < loss.classes(); index++) {
                int guess = (loss.multilabel() ? logits[start + index] > 0 : index == best) ? 1 : 0;
                hits[index] += guess * targets[start + index];
                mentions[index] += guess + targets[start + index];
            }
        }
    }

    static Score of(double[] hits, double[] mentions, double loss) {
        return new Score(
                200
                        * Arrays.stream(hits).sum()
                        / Math.max(1, Arrays.stream(mentions).sum()),
                IntStream.range(0, hits.length)
                        .filter(index -> mentions[index] > 0)
                        .mapToDouble(index -> 200 * hits[index] / mentions[index])
                        .average()
                        .orElse(0),
                loss);
    }
}
