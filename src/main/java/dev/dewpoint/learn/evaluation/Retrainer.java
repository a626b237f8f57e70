package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.learn.model.Blas;
import dev.dewpoint.learn.model.Loss;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Trains a new model on each snapshot of a changing graph, and keeps the first to compare with. */
public final class Retrainer implements AutoCloseable {
    private final Trainer trainer;
    private final CondensedGraph.Training training;
    private final long seed;
    private @Nullable SeHgnn first;

    /** On the validation nodes, which had no part in training. */
    public record Scores(Score retrained, Score trainedOnce, double trainingSeconds) {}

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

    /** Null where the graph has no training or no validation nodes yet. */
    public @Nullable Scores score(Snapshot snapshot, WholeGraph graph) {
        if (Evaluation.nodes(graph, Split.TRAIN).length == 0 || Evaluation.nodes(graph, Split.VAL).length == 0) {
            return null;
        }
        List<MiniBatch> validation = Evaluation.miniBatches(graph, MeanGraph.of(graph), Split.VAL);
        Loss loss = Loss.of(graph.schema());
        long start = System.nanoTime();
        CondensedGraph small = new CondensedGraph(TensorReader.of(SnapshotFile.toBytes(snapshot)), graph.schema());
        SeHgnn model =
                trainer.trainBlind(small.examples(training), validation.get(0).widths(), loss, seed);
        double seconds = (System.nanoTime() - start) / 1e9;
        Score score = Score.of(model, validation, loss);
        if (first == null) {
            first = model;
        } else {
            model.close();
        }
        return new Scores(score, Score.of(first, validation, loss), seconds);
    }

    @Override
    public void close() {
        if (first != null) {
            first.close();
        }
    }
}
