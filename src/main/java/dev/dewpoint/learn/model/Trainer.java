package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Seeds;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Trains SeHGNN with Adam, and keeps the pass that is best on the whole graph's validation nodes. */
public record Trainer(SeHgnn.Shape shape, int passes, int patience, Pick pick) {
    private static final float RATE = 0.001f;

    /** What makes a pass the best. */
    public enum Pick {
        /** The highest score, and among equals the least loss. */
        SCORE,
        LOSS;

        boolean prefers(Score score, Score other) {
            return this == LOSS || score.micro() == other.micro()
                    ? score.loss() < other.loss()
                    : score.micro() > other.micro();
        }
    }

    public Trainer(SeHgnn.Shape shape, int passes, int patience) {
        this(shape, passes, patience, Pick.SCORE);
    }

    /** Without validation nodes, so that they can give a fair score afterwards: keeps the last pass. */
    public SeHgnn trainBlind(
            Function<SplittableRandom, List<MiniBatch>> examples, List<Integer> widths, Loss loss, long seed) {
        SeHgnn model = new SeHgnn(widths, loss.classes(), shape, seed);
        SplittableRandom random = new SplittableRandom(Seeds.mix(seed, "draws"));
        return afterAllPasses(model, pass -> examples.apply(random), loss);
    }

    /** A copy of {@code start} that has gone on with one mini-batch for each pass, in turn. */
    public SeHgnn trainFurther(SeHgnn start, List<MiniBatch> examples, Loss loss, long seed) {
        SeHgnn model = new SeHgnn(examples.get(0).widths(), loss.classes(), shape, seed);
        for (int at = 0; at < model.parameters().size(); at++) {
            model.parameters().get(at).setTo(start.parameters().get(at).values);
        }
        return afterAllPasses(model, pass -> List.of(examples.get(pass % examples.size())), loss);
    }

    /**
     * {@code examples} is asked once for each pass. A falling loss renews the patience too, because with many classes
     * micro-F1 long stays at the share of the largest.
     */
    public SeHgnn train(
            Function<SplittableRandom, List<MiniBatch>> examples, List<MiniBatch> validation, Loss loss, long seed) {
        SeHgnn model = new SeHgnn(validation.get(0).widths(), loss.classes(), shape, seed);
        SplittableRandom random = new SplittableRandom(Seeds.mix(seed, "draws"));
        model.parameters().forEach(Parameter::keep);
        Score top = new Score(-1, -1, Double.POSITIVE_INFINITY);
        double leastLoss = Double.POSITIVE_INFINITY;
        for (int pass = 0, improved = 0; pass < passes && pass - improved <= patience; pass++) {
            learn(model, examples.apply(random), loss);
            Score score = Score.of(model, validation, loss);
            if (score.loss() < leastLoss) {
                leastLoss = score.loss();
                improved = pass;
            }
            if (pick.prefers(score, top)) {
                top = score;
                improved = pass;
                model.parameters().forEach(Parameter::keep);
            }
        }
        model.parameters().forEach(Parameter::returnToKept);
        return model;
    }

    private SeHgnn afterAllPasses(SeHgnn model, IntFunction<List<MiniBatch>> examples, Loss loss) {
        for (int pass = 0; pass < passes && !Thread.currentThread().isInterrupted(); pass++) {
            learn(model, examples.apply(pass), loss);
        }
        return model;
    }

    private static void learn(SeHgnn model, List<MiniBatch> miniBatches, Loss loss) {
        for (MiniBatch miniBatch : miniBatches) {
            float[] logits = model.logits(miniBatch, true);
            loss.toGradient(logits, miniBatch.targets());
            model.backward(logits);
            model.parameters().forEach(parameter -> parameter.step(RATE));
        }
    }
}
