package dev.dewpoint.learn.evaluation;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The trials of one way to train at one ratio, over the seeds. The whole graph's ratio is 1. */
public record Result(String method, double ratio, List<Evaluation.Trial> trials, List<Double> condensingSeconds) {

    public double mean(ToDoubleFunction<Evaluation.Trial> value) {
        return trials.stream().mapToDouble(value).average().orElseThrow();
    }

    /** The population standard deviation. */
    public double spread(ToDoubleFunction<Evaluation.Trial> value) {
        double mean = mean(value);
        return Math.sqrt(mean(trial -> Math.pow(value.applyAsDouble(trial) - mean, 2)));
    }

    /** Micro-F1 against the ratio, with a line for each method and a level one for the whole graph. */
    public static LinePlot plot(List<Result> results) {
        double[] ratios = results.stream()
                .filter(result -> !result.method.equals(Evaluation.WHOLE_GRAPH))
                .mapToDouble(Result::ratio)
                .distinct()
                .sorted()
                .toArray();
        LinePlot plot = new LinePlot("Ratio");
        Arrays.stream(ratios)
                .forEach(ratio -> plot.tick(Math.log(ratio), String.format(Locale.ROOT, "%.3g%%", 100 * ratio)));
        for (Result result : results) {
            for (double ratio : result.method.equals(Evaluation.WHOLE_GRAPH) ? ratios : new double[] {result.ratio}) {
                plot.add(
                        result.method,
                        Math.log(ratio),
                        result.mean(trial -> trial.score().micro()));
            }
        }
        return plot;
    }

    /** The figures by their names in the JSON report. */
    public Map<String, Object> toMap() {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("method", method);
        map.put("ratio", ratio);
        map.put("rows", Math.round(mean(Evaluation.Trial::rows)));
        map.put("training_rows", Math.round(mean(Evaluation.Trial::trainingRows)));
        map.put("edges", Math.round(mean(Evaluation.Trial::edges)));
        map.put("micro_f1", mean(trial -> trial.score().micro()));
        map.put("micro_f1_std", spread(trial -> trial.score().micro()));
        map.put("macro_f1", mean(trial -> trial.score().macro()));
        map.put("macro_f1_std", spread(trial -> trial.score().macro()));
        map.put(
                "condensing_seconds",
                condensingSeconds.stream()
                        .mapToDouble(Double::doubleValue)
                        .average()
                        .orElse(0));
        map.put("training_seconds", mean(Evaluation.Trial::trainingSeconds));
        return map;
    }
}
