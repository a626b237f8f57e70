package dev.dewpoint.learn.evaluation;

import dev.dewpoint.learn.model.Measure;
import dev.dewpoint.learn.model.Score;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The trials of one way to train at one ratio, over the seeds. */
public record Result(
        String method, Kind kind, double ratio, List<Evaluation.Trial> trials, List<Double> condensingSeconds) {

    public enum Kind {
        WHOLE_GRAPH,
        /** By the config's method, or from a file. */
        SNAPSHOT,
        /** By a baseline or an ablation. */
        OTHER_SNAPSHOT,
        RANDOM_SAMPLE,
        NO_EDGES,
        CONSTANT;

        /** Whether it is measured at each ratio. The others have the ratio 1. */
        public boolean followsRatio() {
            return this == SNAPSHOT || this == OTHER_SNAPSHOT || this == RANDOM_SAMPLE;
        }
    }

    public double mean(ToDoubleFunction<Evaluation.Trial> value) {
        return trials.stream().mapToDouble(value).average().orElseThrow();
    }

    public double mean(Measure measure) {
        return mean(trial -> trial.score().get(measure));
    }

    public double lead() {
        return mean(firstScore().leading());
    }

    /** The population standard deviation. */
    public double spread(Measure measure) {
        double mean = mean(measure);
        return Math.sqrt(mean(trial -> Math.pow(trial.score().get(measure) - mean, 2)));
    }

    /** The mean over the trials. */
    public Size size() {
        return new Size(rounded(Size::rows), rounded(Size::trainingRows), rounded(Size::edges), rounded(Size::bytes));
    }

    public double meanCondensingSeconds() {
        return condensingSeconds.stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
    }

    /** The leading measure against the ratio, with a line for each method. It is level for those without a ratio. */
    public static LinePlot plot(List<Result> results) {
        double[] ratios = results.stream()
                .filter(result -> result.kind.followsRatio())
                .mapToDouble(Result::ratio)
                .distinct()
                .sorted()
                .toArray();
        LinePlot plot = new LinePlot("Ratio", results.get(0).firstScore().leading());
        Arrays.stream(ratios)
                .forEach(ratio -> plot.tick(Math.log(ratio), String.format(Locale.ROOT, "%.3g%%", 100 * ratio)));
        for (Result result : results) {
            for (double ratio : result.kind.followsRatio() ? new double[] {result.ratio} : ratios) {
                plot.add(result.method, Math.log(ratio), result.lead());
            }
        }
        return plot;
    }

    /** The figures by their names in the JSON report. */
    Map<String, Object> toMap(Score constant) {
        Map<String, Object> map = new LinkedHashMap<>();
        Size size = size();
        map.put("method", method);
        map.put("ratio", ratio);
        map.put("rows", size.rows());
        map.put("training_rows", size.trainingRows());
        map.put("edges", size.edges());
        map.put("bytes", size.bytes());
        for (Measure measure : firstScore().values().keySet()) {
            map.put(measure.key(), mean(measure));
            map.put(measure.key() + "_std", spread(measure));
        }
        map.put("beats_constant", constant.isBeatenBy(lead()));
        map.put("steps", Math.round(mean(Evaluation.Trial::steps)));
        map.put("condensing_seconds", meanCondensingSeconds());
        map.put("training_seconds", mean(Evaluation.Trial::trainingSeconds));
        return map;
    }

    /** All trials have the same measures, as they score the same nodes. */
    private Score firstScore() {
        return trials.get(0).score();
    }

    private long rounded(ToLongFunction<Size> figure) {
        return Math.round(mean(trial -> (double) figure.applyAsLong(trial.size())));
    }
}
