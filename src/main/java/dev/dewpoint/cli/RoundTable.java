package dev.dewpoint.cli;

import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.model.Measure;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** What {@code evaluate --follow} prints: a line for each round, and a heading whenever the measures change. */
final class RoundTable {
    private static final String LINE = "%8s %9s %14s %13s %8s %13s %8s %9s%s%n";

    private final PrintWriter out;
    private List<Measure> measures = List.of();

    RoundTable(PrintWriter out) {
        this.out = out;
    }

    void print(LiveEvaluation.Round round) {
        Retrainer.Scores scores = round.scores();
        if (!measures.equals(scores.constant().headline())) {
            measures = scores.constant().headline();
            out.printf(
                    LINE,
                    "epoch",
                    measures.get(0).title,
                    measures.get(1).title,
                    "trained once",
                    "train",
                    "with samples",
                    "train",
                    "constant",
                    "");
        }
        out.printf(
                LINE,
                round.epoch(),
                fixed(scores.snapshotAlone().lead()),
                fixed(scores.snapshotAlone().get(measures.get(1))),
                fixed(scores.trainedOnce().lead()),
                fixed(scores.snapshotSeconds()) + " s",
                fixed(scores.withSamples().lead()),
                fixed(scores.samplesSeconds()) + " s",
                fixed(scores.constant().lead()),
                remark(scores));
    }

    private static String remark(Retrainer.Scores scores) {
        boolean alone = scores.constant().isBeatenBy(scores.snapshotAlone().lead());
        boolean withSamples = scores.constant().isBeatenBy(scores.withSamples().lead());
        if (alone && withSamples) {
            return "";
        }
        return "  no better than the constant answer: "
                + (alone ? "with samples" : withSamples ? "the snapshot alone" : "both models");
    }

    private static String fixed(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
