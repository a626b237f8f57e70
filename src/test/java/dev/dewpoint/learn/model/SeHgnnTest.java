package dev.dewpoint.learn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dewpoint.base.math.Vectors;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeHgnnTest {
    private static final int CLASSES = 3;

    private final SplittableRandom random = new SplittableRandom(0);

    @ParameterizedTest(name = "multilabel {0}, dropout {1}, centred {2}")
    @CsvSource({"false,false,false", "true,false,false", "false,true,false", "false,false,true"})
    void gradientsMatchFiniteDifferences(boolean multilabel, boolean dropout, boolean centred) {
        MiniBatch batch =
                new MiniBatch(6, List.of(values(6 * 5), values(6 * 3), values(6 * 7)), new float[6 * CLASSES]);
        IntStream.range(0, 6).forEach(row -> batch.targets()[row * CLASSES + row % CLASSES] = 1);
        SeHgnn.Shape shape = new SeHgnn.Shape(8, 2, true, centred);
        Loss loss = new Loss(CLASSES, multilabel);
        List<float[]> gradients;
        try (SeHgnn model = model(batch, shape)) {
            float[] logits = model.logits(batch, dropout);
            loss.toGradient(logits, batch.targets());
            model.backward(logits);
            gradients = model.parameters().stream()
                    .map(parameter -> parameter.gradient)
                    .toList();
        }
        int moving = 0;
        for (int index = 0; index < gradients.size(); index++) {
            // Of a centred channel's six parameters, the first two are its mean and count, which are not learnt.
            if (centred && index < 6 * batch.channels().size() && index % 6 < 2) {
                assertThat(gradients.get(index)).containsOnly(0);
                continue;
            }
            float[] direction = values(gradients.get(index).length);
            Vectors.scale(direction, (float) (1 / Math.sqrt(Vectors.dot(direction, direction))));
            int parameter = index;
            double analytic = Vectors.dot(gradients.get(index), direction);
            // A step may straddle a rectifier's kink, and a smaller one drowns in rounding, so the best of several
            // counts.
            double numeric = DoubleStream.of(8e-3, 2e-3, 5e-4, 1e-4)
                    .map(step -> (lossAt(batch, shape, loss, dropout, parameter, direction, step)
                                    - lossAt(batch, shape, loss, dropout, parameter, direction, -step))
                            / (2 * step))
                    .boxed()
                    .min(Comparator.comparingDouble(slope -> Math.abs(slope - analytic)))
                    .orElseThrow();
            assertThat(analytic).as("parameter %d", index).isCloseTo(numeric, within(1e-4 + 0.02 * Math.abs(numeric)));
            moving += Math.abs(numeric) > 5e-4 ? 1 : 0;
        }
        assertThat(moving)
                .as("parameters whose gradient is large enough to tell")
                .isGreaterThan(gradients.size() * 3 / 4);
    }

    /** A new model from one seed has the same weights, and drops the same values. */
    private static double lossAt(
            MiniBatch batch,
            SeHgnn.Shape shape,
            Loss loss,
            boolean dropout,
            int index,
            float[] direction,
            double step) {
        try (SeHgnn model = model(batch, shape)) {
            Vectors.addScaled(direction, (float) step, model.parameters().get(index).values);
            return loss.toGradient(model.logits(batch, dropout), batch.targets());
        }
    }

    private static SeHgnn model(MiniBatch batch, SeHgnn.Shape shape) {
        SeHgnn model = new SeHgnn(batch.widths(), CLASSES, shape, 1);
        // Opens the attention's gate, which would hide its gradients, and softens the rectifiers' kinks.
        model.parameters().stream()
                .filter(parameter -> parameter.values.length == 1)
                .forEach(parameter -> parameter.values[0] = 0.8f);
        return model;
    }

    private float[] values(int count) {
        float[] values = new float[count];
        for (int at = 0; at < count; at++) {
            values[at] = random.nextFloat(-1, 1);
        }
        return values;
    }
}
