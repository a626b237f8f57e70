package dev.dewpoint.learn.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How well some nodes were answered.
 *
 * @param values in percent, for the measures that apply to these nodes
 * @param loss summed over them
 * @param margin what luck may add to the lead of an answer that knows nothing: two standard errors
 */
public record Score(Map<Measure, Double> values, double loss, double margin) {

    public static Score of(SeHgnn model, List<MiniBatch> miniBatches, Loss loss) {
        Tally tally = new Tally(loss);
        miniBatches.forEach(miniBatch -> tally.add(model.logits(miniBatch, false), miniBatch.targets()));
        return tally.score();
    }

    /** Of giving every node the mean of the {@code training} targets. Each array has whole rows. */
    public static Score ofConstant(Stream<float[]> training, Stream<float[]> scored, Loss loss) {
        double[] means = new double[loss.classes()];
        long[] rows = {0};
        training.forEach(targets -> {
            rows[0] += targets.length / means.length;
            for (int at = 0; at < targets.length; at++) {
                means[at % means.length] += targets[at];
            }
        });
        Tally tally = new Tally(loss);
        scored.forEach(targets -> {
            float[] logits = new float[targets.length];
            for (int at = 0; at < logits.length; at++) {
                logits[at] = loss.logitOf(means[at % means.length] / (double) rows[0]);
            }
            tally.add(logits, targets);
        });
        return tally.score();
    }

    /** The two measures to show, of which the first leads. */
    public List<Measure> headline() {
        return values.keySet().stream().sorted().limit(2).toList();
    }

    public Measure leading() {
        return headline().get(0);
    }

    public double lead() {
        return get(leading());
    }

    /** By its lead and, among equals, by its loss. */
    boolean beats(Score other) {
        return lead() == other.lead() ? loss < other.loss : lead() > other.lead();
    }

    /** NaN for a measure that does not apply. */
    public double get(Measure measure) {
        return values.getOrDefault(measure, Double.NaN);
    }

    /** Whether {@code lead} is more than this score could have had by luck. */
    public boolean isBeatenBy(double lead) {
        return lead > lead() + margin;
    }
}
