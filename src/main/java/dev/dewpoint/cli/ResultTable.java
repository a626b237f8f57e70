package dev.dewpoint.cli;

import dev.dewpoint.learn.evaluation.Conclusion;
import dev.dewpoint.learn.evaluation.CondensedGraph.Training;
import dev.dewpoint.learn.evaluation.Evaluation;
import dev.dewpoint.learn.evaluation.Result;
import dev.dewpoint.learn.evaluation.Size;
import dev.dewpoint.learn.model.Measure;
import dev.dewpoint.learn.model.MiniBatch;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** What {@code evaluate} prints. {@code measures} are the two that are shown. */
record ResultTable(PrintWriter out, List<Measure> measures) {
    private static final String LINE = "%-30s %6s %9s %9s %11s %9s %14s %14s %9s %8s%n";
    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB");

    void printHeading(Training training, int width, Evaluation evaluation) {
        out.println(
                switch (training) {
                    case DRAW -> "Training on fresh draws from the snapshot; --train-on means takes it as it is.";
                    case MEANS -> "Training on the snapshot as it is.";
                    case METAPATHS -> "Training on the rows' exact metapath means, with fresh noise of their spread.";
                });
        out.println(String.format(
                Locale.ROOT,
                "Each model is %d wide, gets up to %,d steps of up to %d nodes, and is scored on %,d test nodes.",
                width,
                evaluation.mostSteps(),
                MiniBatch.MAX_ROWS,
                evaluation.testNodeCount()));
        out.printf(
                LINE,
                "method",
                "ratio",
                "rows",
                "training",
                "edges",
                "bytes",
                measures.get(0).title,
                measures.get(1).title,
                "condense",
                "train");
    }

    void print(Result result) {
        Size size = result.size();
        out.printf(
                LINE,
                result.method(),
                result.kind().followsRatio() ? String.format(Locale.ROOT, "%.3g%%", 100 * result.ratio()) : "",
                String.format(Locale.ROOT, "%,d", size.rows()),
                String.format(Locale.ROOT, "%,d", size.trainingRows()),
                String.format(Locale.ROOT, "%,d", size.edges()),
                bytes(size.bytes()),
                score(result, measures.get(0)),
                score(result, measures.get(1)),
                result.condensingSeconds().isEmpty()
                        ? ""
                        : String.format(Locale.ROOT, "%.1f s", result.meanCondensingSeconds()),
                String.format(Locale.ROOT, "%.1f s", result.mean(Evaluation.Trial::trainingSeconds)));
    }

    void print(Conclusion conclusion) {
        if (!conclusion.useless().isEmpty()) {
            out.println("No better than the constant answer: " + String.join(", ", conclusion.useless()) + ".");
        }
        out.println(conclusion.sentence());
    }

    private static String score(Result result, Measure measure) {
        return String.format(Locale.ROOT, "%.2f", result.mean(measure))
                + (result.trials().size() > 1 ? String.format(Locale.ROOT, " +- %.2f", result.spread(measure)) : "");
    }

    private static String bytes(long count) {
        int unit = (Long.toString(count).length() - 1) / 3;
        return String.format(
                Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", (double) count / Math.pow(1000, unit), UNITS.get(unit));
    }
}
