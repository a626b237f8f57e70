package dev.dewpoint.learn.model;

import static dev.dewpoint.learn.model.Measure.AUROC;
import static dev.dewpoint.learn.model.Measure.AVERAGE_PRECISION;
import static dev.dewpoint.learn.model.Measure.MACRO_F1;
import static dev.dewpoint.learn.model.Measure.MICRO_F1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class ScoreTest {
    private static final Offset<Double> EXACT = within(1e-9);
    private static final Loss TWO_CLASSES = new Loss(2, false);

    /** In the order of their odds, the rare nodes are first, tied for third, and last. */
    private static final float[] ODDS = {-1, -2, -3, -3, -4, -5, -6};

    private static final int[] RARE = {1, 0, 1, 0, 0, 0, 1};

    @Test
    void manyClassesLeadWithMicroF1() {
        Tally tally = new Tally(new Loss(3, false));
        tally.add(new float[] {2, 1, 0, 2, 1, 0, 0, 5, 0}, new float[] {1, 0, 0, 0, 1, 0, 0, 1, 0});
        Score score = tally.score();
        assertThat(score.headline()).containsExactly(MICRO_F1, MACRO_F1);
        assertThat(score.lead()).isCloseTo(200 / 3.0, EXACT);
        // The third class never occurs; the others each have one hit in three mentions.
        assertThat(score.get(MACRO_F1)).isCloseTo(200 / 3.0, EXACT);
    }

    @Test
    void twoClassesAreRankedForTheRarerWhereverItStands() {
        Tally rareLast = new Tally(TWO_CLASSES);
        Tally rareFirst = new Tally(TWO_CLASSES);
        Tally oneLabel = new Tally(new Loss(1, true));
        for (int node = 0; node < ODDS.length; node++) {
            rareLast.add(new float[] {node, node + ODDS[node]}, new float[] {1 - RARE[node], RARE[node]});
            rareFirst.add(new float[] {ODDS[node], 0}, new float[] {RARE[node], 1 - RARE[node]});
            oneLabel.add(new float[] {ODDS[node]}, new float[] {RARE[node]});
        }
        assertThat(Stream.of(rareLast, rareFirst, oneLabel).map(Tally::score)).allSatisfy(score -> {
            assertThat(score.headline()).containsExactly(AUROC, AVERAGE_PRECISION);
            assertThat(score.lead()).isCloseTo(100 * (4 + 2.5 + 0) / 12, EXACT);
            assertThat(score.get(AVERAGE_PRECISION)).isCloseTo(100 * (1 + 2 / 4.0 + 3 / 7.0) / 3, EXACT);
        });
    }

    @Test
    void oneClassAloneCannotBeRanked() {
        Tally tally = new Tally(TWO_CLASSES);
        tally.add(new float[] {1, 0, 0, 1}, new float[] {1, 0, 1, 0});
        assertThat(tally.score().values()).containsOnlyKeys(MICRO_F1, MACRO_F1).containsEntry(MICRO_F1, 50.0);
    }

    @Test
    void theConstantAnswerRanksByChanceAndLuckDoesNotBeatIt() {
        Score constant = Score.ofConstant(spam(100), spam(1000), TWO_CLASSES);
        assertThat(constant.lead()).isCloseTo(50, EXACT);
        assertThat(constant.get(AVERAGE_PRECISION)).isCloseTo(10, EXACT);
        assertThat(constant.get(MICRO_F1)).isCloseTo(90, EXACT);
        // With 100 nodes against 900, the standard error is 3.04.
        assertThat(constant.isBeatenBy(56)).isFalse();
        assertThat(constant.isBeatenBy(56.2)).isTrue();
    }

    @Test
    void theConstantAnswerHasTheLabelsOfMostTrainingNodes() {
        Score constant = Score.ofConstant(
                Stream.of(new float[] {1, 1, 0, 1, 0, 0}, new float[] {1, 1, 1}),
                Stream.of(new float[] {1, 0, 1}),
                new Loss(3, true));
        assertThat(constant.lead()).isCloseTo(50, EXACT);
    }

    @Test
    void aPassIsPickedByItsLeadAndThenByItsLoss() {
        Score ranksBetter = new Score(Map.of(AUROC, 80.0, MICRO_F1, 70.0), 2, 0);
        Score guessesBetter = new Score(Map.of(AUROC, 60.0, MICRO_F1, 90.0), 1, 0);
        assertThat(ranksBetter.beats(guessesBetter)).isTrue();
        assertThat(guessesBetter.beats(ranksBetter)).isFalse();
        assertThat(guessesBetter.beats(new Score(guessesBetter.values(), 2, 0))).isTrue();
    }

    private static Stream<float[]> spam(int nodes) {
        return IntStream.range(0, nodes).mapToObj(node -> node % 10 == 0 ? new float[] {0, 1} : new float[] {1, 0});
    }
}
