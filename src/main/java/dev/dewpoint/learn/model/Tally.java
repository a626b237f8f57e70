package dev.dewpoint.learn.model;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Adds up a model's answers on classes, mini-batch by mini-batch. */
final class Tally {
    private final Loss loss;
    private final double[] hits;
    private final double[] mentions;
    private final Ranking ranking = new Ranking();
    private double lossSum;
    private int rows;

    Tally(Loss loss) {
        this.loss = loss;
        hits = new double[loss.classes()];
        mentions = new double[loss.classes()];
    }

    /** Overwrites {@code logits}. */
    void add(float[] logits, float[] targets) {
        int classes = loss.classes();
        for (int start = 0; start < logits.length; start += classes) {
            int best = 0;
            for (int index = 1; index < classes; index++) {
                best = logits[start + index] > logits[start + best] ? index : best;
            }
            for (int index = 0; index < classes; index++) {
                int guess = (loss.multilabel() ? logits[start + index] > 0 : index == best) ? 1 : 0;
                hits[index] += guess * targets[start + index];
                mentions[index] += guess + targets[start + index];
            }
            if (loss.isYesOrNo()) {
                int yes = start + classes - 1;
                ranking.add(logits[yes] - (loss.multilabel() ? 0 : logits[start]), targets[yes] > 0.5);
            }
        }
        int added = logits.length / classes;
        rows += added;
        lossSum += added * loss.toGradient(logits, targets);
    }

    /** Two classes are ranked only if both have occurred. */
    Score score() {
        double micro = 2
                * Arrays.stream(hits).sum()
                / Math.max(1, Arrays.stream(mentions).sum());
        double macro = IntStream.range(0, hits.length)
                .filter(index -> mentions[index] > 0)
                .mapToDouble(index -> 2 * hits[index] / mentions[index])
                .average()
                .orElse(0);
        Map<Measure, Double> values = new EnumMap<>(Map.of(Measure.MICRO_F1, micro, Measure.MACRO_F1, macro));
        double error = Math.sqrt(micro * (1 - micro) / rows);
        if (ranking.hasBothClasses()) {
            values.putAll(ranking.measures());
            error = ranking.standardErrorOfChance();
        }
        values.replaceAll((measure, share) -> 100 * share);
        return new Score(values, lossSum, 200 * error);
    }
}
