package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Seeds;
import java.util.List;
import java.util.SplittableRandom;

/** Trains SeHGNN with Adam, and keeps the pass that is best on the whole graph's validation nodes. */
public record Trainer(SeHgnn.Shape shape, int passes, int patience) {

    /** With more mini-batches to validate than this, some passes go unchecked, or checking would take most of the time. */
    private static final int VALIDATED_PER_PASS = 4;

    /** Without validation nodes, so that they can give a fair score afterwards: keeps the last pass. */
    public SeHgnn trainBlind(Passes examples, List<Integer> widths, Loss loss, long seed) {
        return afterAllPasses(new SeHgnn(widths, loss.classes(), shape, seed), examples, loss, seed);
    }

    /** A copy of {@code start} that has gone on in the same way. */
    public SeHgnn trainFurther(SeHgnn start, Passes examples, List<Integer> widths, Loss loss, long seed) {
        SeHgnn model = new SeHgnn(widths, loss.classes(), shape, seed);
        for (int at = 0; at < model.parameters().size(); at++) {
            model.parameters().get(at).setTo(start.parameters().get(at).values);
        }
        return afterAllPasses(model, examples, loss, seed);
    }

    /** A falling loss renews the patience too, because with many classes micro-F1 long stays at the largest's share. */
    public SeHgnn train(Passes examples, List<MiniBatch> validation, Loss loss, long seed) {
        SeHgnn model = new SeHgnn(validation.get(0).widths(), loss.classes(), shape, seed);
        SplittableRandom random = draws(seed);
        int passesPerCheck = (validation.size() + VALIDATED_PER_PASS - 1) / VALIDATED_PER_PASS;
        Score top = null;
        double leastLoss = Double.POSITIVE_INFINITY;
        for (int pass = 0, improved = 0; pass < passes && pass - improved < patience; ) {
            for (int end = Math.min(passes, pass + passesPerCheck); pass < end; pass++) {
                learn(model, examples, random, loss);
            }
            Score score = Score.of(model, validation, loss);
            if (score.loss() < leastLoss) {
                leastLoss = score.loss();
                improved = pass;
            }
            if (top == null || score.beats(top)) {
                top = score;
                improved = pass;
                model.parameters().forEach(Parameter::keep);
            }
        }
        model.parameters().forEach(Parameter::returnToKept);
        return model;
    }

    private static SplittableRandom draws(long seed) {
        return new SplittableRandom(Seeds.mix(seed, "draws"));
    }

    private SeHgnn afterAllPasses(SeHgnn model, Passes examples, Loss loss, long seed) {
        SplittableRandom random = draws(seed);
        for (int pass = 0; pass < passes && !Thread.currentThread().isInterrupted(); pass++) {
            learn(model, examples, random, loss);
        }
        return model;
    }

    private void learn(SeHgnn model, Passes examples, SplittableRandom random, Loss loss) {
        for (MiniBatch miniBatch : examples.next(random)) {
            // A centred model learns its means only while dropout is on.
            float[] logits = model.logits(miniBatch, examples.recipe.dropout || shape.centred());
            loss.toGradient(logits, miniBatch.targets());
            model.backward(logits);
            model.parameters().forEach(parameter -> parameter.step(examples.recipe.rate));
        }
    }
}
