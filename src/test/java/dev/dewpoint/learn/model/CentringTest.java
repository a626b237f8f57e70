package dev.dewpoint.learn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CentringTest {
    private static final Loss LOSS = new Loss(2, false);
    private static final int WORDS = 200;
    private static final int VENUES = 20;
    private static final int VENUE_VALUE = 10;

    private final SplittableRandom random = new SplittableRandom(0);

    @Test
    void theCentreIsTheMeanOfTheTrainingRowsThatHaveTheMetapath() {
        try (Workspace workspace = new Workspace(0)) {
            Centring centring = new Centring(workspace, 2);
            workspace.training = true;
            centring.apply(new float[] {1, 0, 0, 0, 3, 4});
            centring.apply(new float[] {5, 2});
            workspace.training = false;
            centring.apply(new float[] {100, 100});
            assertThat(centring.apply(new float[] {4, 0, 0, 0})).containsExactly(1, -2, 0, 0);
        }
    }

    @Test
    void aQuarterOfTheTrainingRowsLoseTheMetapath() {
        float[] rows = new float[4000];
        IntStream.range(0, rows.length).forEach(row -> rows[row] = row % 2 == 0 ? 1 : 3);
        try (Workspace workspace = new Workspace(0)) {
            workspace.training = true;
            float[] centred = new Centring(workspace, 1).apply(rows);
            assertThat(IntStream.range(0, rows.length)
                            .filter(row -> centred[row] == 0)
                            .count())
                    .isBetween(900L, 1100L);
        }
    }

    @Test
    void aFewAveragedRowsTeachACentredModelToScoreRealNodes() {
        MiniBatch nodes = rows(256, 1);
        try (SeHgnn centred = trained(true);
                SeHgnn plain = trained(false)) {
            assertThat(Score.of(centred, List.of(nodes), LOSS).get(Measure.MICRO_F1))
                    .isGreaterThan(90);
            assertThat(Score.of(plain, List.of(nodes), LOSS).get(Measure.MICRO_F1))
                    .isLessThan(75);
        }
    }

    @Test
    void aScoreDoesNotDependOnTheMiniBatch() {
        MiniBatch many = rows(50, 1);
        MiniBatch first = new MiniBatch(
                1,
                List.of(
                        Arrays.copyOf(many.channels().get(0), WORDS),
                        Arrays.copyOf(many.channels().get(1), VENUES)),
                new float[2]);
        try (SeHgnn model = trained(true)) {
            float[] alone = model.logits(first, false);
            assertThat(Arrays.copyOf(model.logits(many, false), 2)).containsExactly(alone, within(1e-4f));
        }
    }

    private SeHgnn trained(boolean centred) {
        MiniBatch means = rows(8, 40);
        return new Trainer(new SeHgnn.Shape(32, 2, false, centred), 100, 1)
                .trainBlind(new Passes(Recipe.CAUTIOUS, draws -> List.of(means)), means.widths(), LOSS, 0);
    }

    /** Each averages {@code members} nodes of one class. Words tell the class; a venue's large values tell nothing. */
    private MiniBatch rows(int count, int members) {
        float[] words = new float[count * WORDS];
        float[] venues = new float[count * VENUES];
        float[] targets = new float[count * 2];
        for (int row = 0; row < count; row++) {
            targets[row * 2 + row % 2] = 1;
            for (int word = 0; word < members * 20; word++) {
                int parity = random.nextInt(10) == 0 ? 1 - row % 2 : row % 2;
                words[row * WORDS + 2 * random.nextInt(WORDS / 2) + parity] += 1f / members;
            }
            if (members == 1) {
                venues[row * VENUES + random.nextInt(VENUES)] = VENUES * VENUE_VALUE;
            } else {
                Arrays.fill(venues, row * VENUES, (row + 1) * VENUES, VENUE_VALUE);
            }
        }
        return new MiniBatch(count, List.of(words, venues), targets);
    }
}
