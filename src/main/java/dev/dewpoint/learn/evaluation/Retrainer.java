package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.Blas;
import dev.dewpoint.learn.model.Loss;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Passes;
import dev.dewpoint.learn.model.Recipe;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Trains a new model on each snapshot of a changing graph, lets a copy go on with samples, and keeps the first. */
public final class Retrainer implements AutoCloseable {
    private final Trainer trainer;
    private final CondensedGraph.Training training;
    private final long seed;
    private @Nullable SeHgnn first;
    private @Nullable Schema schemaOfFirst;

    /** On the validation nodes, which had no part in training. */
    public record Scores(
            Score snapshotAlone,
            Score withSamples,
            Score trainedOnce,
            Score constant,
            double snapshotSeconds,
            double samplesSeconds) {}

    public Retrainer(Trainer trainer, CondensedGraph.Training training, long seed) {
        this.trainer = trainer;
        this.training = training;
        this.seed = seed;
    }

    /** Does now what the first training would have to. */
    public static void loadLibraries() {
        try (Blas blas = new Blas()) {
            Blas.Matrix factor = blas.matrix(2, 2);
            blas.matrix(2, 2).multiply(factor, false, factor, false);
        }
    }

    /** The snapshot must have training rows, and neither list may be empty. */
    Scores score(Snapshot snapshot, List<MiniBatch> samples, List<MiniBatch> validation) {
        Schema schema = snapshot.schema();
        Loss loss = Loss.of(schema);
        long start = System.nanoTime();
        CondensedGraph small = new CondensedGraph(TensorReader.of(SnapshotFile.toBytes(snapshot)), schema);
        Recipe recipe = Recipe.of(snapshot.rows(schema.target()).stream()
                .filter(Row::trains)
                .mapToLong(Row::size)
                .sum());
        List<Integer> widths = validation.get(0).widths();
        SeHgnn model = trainer.trainBlind(new Passes(recipe, small.examples(training)), widths, loss, seed);
        if (first == null || !schema.equals(schemaOfFirst)) {
            close();
            first = model;
            schemaOfFirst = schema;
        }
        long between = System.nanoTime();
        try (SeHgnn further =
                trainer.trainFurther(model, new Passes(recipe.further(), random -> samples), widths, loss, seed)) {
            long end = System.nanoTime();
            return new Scores(
                    Score.of(model, validation, loss),
                    Score.of(further, validation, loss),
                    Score.of(first, validation, loss),
                    Score.ofConstant(
                            samples.stream().map(MiniBatch::targets),
                            validation.stream().map(MiniBatch::targets),
                            loss),
                    (between - start) / 1e9,
                    (end - between) / 1e9);
        } finally {
            if (!model.equals(first)) {
                model.close();
            }
        }
    }

    @Override
    public void close() {
        if (first != null) {
            first.close();
        }
    }
}
