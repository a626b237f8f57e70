package dev.dewpoint.learn.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.learn.evaluation.Result.Kind;
import dev.dewpoint.learn.model.Measure;
import dev.dewpoint.learn.model.Score;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConclusionTest {
    private static final Result WHOLE = result(Kind.WHOLE_GRAPH, 1, 80);
    private static final String LOSES_SIX =
            "At 1.2% the snapshot loses 6.0 points of AUROC against mini-batches from the whole graph";

    @Test
    void aSmallLossIsEnough() {
        assertThat(of(WHOLE, snapshot(0.012, 79)).wantsHigherRatio()).isFalse();
        assertThat(of(WHOLE, snapshot(0.012, 79)).sentence())
                .contains("1.0 points")
                .endsWith("enough by itself.");
        assertThat(of(WHOLE, snapshot(0.1, 81)).sentence()).startsWith("At 10% the snapshot loses no AUROC");
    }

    @Test
    void theRatioIsToBeRaisedOnlyWhereThatHasHelped() {
        assertThat(of(WHOLE, snapshot(0.012, 74)).wantsHigherRatio()).isTrue();
        assertThat(of(WHOLE, snapshot(0.012, 74)).sentence()).isEqualTo(LOSES_SIX + ", so train on samples.");
        assertThat(of(WHOLE, snapshot(0.096, 80), snapshot(0.048, 79), snapshot(0.012, 74))
                        .sentence())
                .isEqualTo(LOSES_SIX + "; at 4.8% it is within 1.5 points, so raise the ratio to that.");
        assertThat(of(WHOLE, snapshot(0.012, 74), snapshot(0.048, 76), result(Kind.RANDOM_SAMPLE, 0.012, 75))
                        .sentence())
                .isEqualTo(LOSES_SIX + ", and is no better than a random sample; at 4.8% it still loses 4.0,"
                        + " so train on samples rather than raise the ratio.");
    }

    @Test
    void aSnapshotThatTeachesNothingIsNeverEnough() {
        Conclusion nothingToLearn = of(result(Kind.WHOLE_GRAPH, 1, 51), snapshot(0.012, 51));
        assertThat(nothingToLearn.useless()).containsExactly("WHOLE_GRAPH", "SNAPSHOT at 1.2%");
        assertThat(nothingToLearn.sentence()).startsWith("Not even the whole graph");
        assertThat(of(result(Kind.WHOLE_GRAPH, 1, 51), snapshot(0.012, 60)).sentence())
                .startsWith("Not even");
        assertThat(nothingToLearn.wantsHigherRatio()).isFalse();
        assertThat(of(result(Kind.WHOLE_GRAPH, 1, 52.5), snapshot(0.012, 51.5)).sentence())
                .endsWith("no better than the constant answer, so train on samples.");
    }

    @Test
    void noLossIsClaimedWithoutTheWholeGraph() {
        assertThat(of(snapshot(0.012, 74), result(Kind.NO_EDGES, 1, 75)).sentence())
                .isEqualTo("At 1.2% the snapshot scores 74.0 in AUROC, and is no better than features with no edges;"
                        + " run without --no-whole to see what it loses.");
    }

    private static Conclusion of(Result... results) {
        return new Conclusion(List.of(results), score(50));
    }

    private static Result snapshot(double ratio, double auroc) {
        return result(Kind.SNAPSHOT, ratio, auroc);
    }

    private static Result result(Kind kind, double ratio, double auroc) {
        return new Result(
                kind.name(), kind, ratio, List.of(new Evaluation.Trial(score(auroc), Size.NOTHING, 0, 0)), List.of());
    }

    private static Score score(double auroc) {
        return new Score(Map.of(Measure.AUROC, auroc), 0, 2);
    }
}
