package dev.dewpoint.learn.evaluation;

import dev.dewpoint.learn.evaluation.Result.Kind;
import dev.dewpoint.learn.model.Score;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What the results, of which one is a snapshot's, mean for a user. It claims only what they have measured. */
public record Conclusion(List<Result> results, Score constant) {
    /** In points of the leading measure. A snapshot that loses no more is enough by itself. */
    private static final double SMALL_LOSS = 1.5;

    /** Whether the whole graph has something to teach that every snapshot so far misses. */
    boolean wantsHigherRatio() {
        return whole().filter(whole -> beatsConstant(whole) && enough(whole).isEmpty())
                .isPresent();
    }

    /** The models that are no better than the constant answer, by name. */
    public List<String> useless() {
        return results.stream()
                .filter(result -> result.kind() != Kind.CONSTANT && !beatsConstant(result))
                .map(result -> result.method() + (result.kind().followsRatio() ? " at " + ratio(result) : ""))
                .toList();
    }

    public String sentence() {
        Result smallest = snapshots().get(0);
        String opening = "At " + ratio(smallest) + " the snapshot ";
        Result whole = whole().orElse(null);
        if (whole == null) {
            return opening + "scores " + fixed(smallest.lead()) + " in " + constant.leading().title + failing(smallest)
                    + "; run without --no-whole to see what it loses.";
        }
        if (!beatsConstant(whole)) {
            return "Not even the whole graph beats the constant answer, so no loss can be measured; look at the"
                    + " features and labels, or raise --epochs, before you choose a ratio.";
        }
        double loss = loss(whole, smallest);
        String loses = opening + "loses "
                + (loss < 0.05 ? "no " : fixed(loss) + " points of ") + constant.leading().title
                + " against mini-batches from the whole graph";
        Result enough = enough(whole).orElse(null);
        return smallest.equals(enough)
                ? loses + ", so it is enough by itself."
                : loses + failing(smallest) + advice(whole, smallest);
    }

    private String advice(Result whole, Result smallest) {
        Result enough = enough(whole).orElse(null);
        if (enough != null) {
            return "; at " + ratio(enough) + " it is within " + SMALL_LOSS + " points, so raise the ratio to that.";
        }
        Result largest = snapshots().get(snapshots().size() - 1);
        return largest.equals(smallest)
                ? ", so train on samples."
                : "; at " + ratio(largest) + " it still loses " + fixed(loss(whole, largest))
                        + ", so train on samples rather than raise the ratio.";
    }

    /** A clause on the simplest rival that does as well, if any does. */
    private String failing(Result snapshot) {
        if (!beatsConstant(snapshot)) {
            return ", and is no better than the constant answer";
        }
        if (of(Kind.NO_EDGES).anyMatch(rival -> rival.lead() >= snapshot.lead())) {
            return ", and is no better than features with no edges";
        }
        return of(Kind.RANDOM_SAMPLE)
                        .anyMatch(rival -> rival.ratio() == snapshot.ratio() && rival.lead() >= snapshot.lead())
                ? ", and is no better than a random sample"
                : "";
    }

    private Optional<Result> enough(Result whole) {
        return snapshots().stream()
                .filter(snapshot -> beatsConstant(snapshot) && loss(whole, snapshot) <= SMALL_LOSS)
                .findFirst();
    }

    private boolean beatsConstant(Result result) {
        return constant.isBeatenBy(result.lead());
    }

    private Optional<Result> whole() {
        return of(Kind.WHOLE_GRAPH).findFirst();
    }

    private List<Result> snapshots() {
        return of(Kind.SNAPSHOT)
                .sorted(Comparator.comparingDouble(Result::ratio))
                .toList();
    }

    private Stream<Result> of(Kind kind) {
        return results.stream().filter(result -> result.kind() == kind);
    }

    private static double loss(Result whole, Result snapshot) {
        return whole.lead() - snapshot.lead();
    }

    private static String ratio(Result result) {
        return new BigDecimal(100 * result.ratio(), new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }

    private static String fixed(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
