package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The size of SeHGNN, and how long it trains. */
final class TrainingOptions {
    @Option(
            names = "--width",
            paramLabel = "N",
            description =
                    "The model's hidden width (default: ${DEFAULT-VALUE}; in evaluate, 64 from 2,048 training nodes on).")
    private int width = 256;

    @Option(
            names = "--task-layers",
            paramLabel = "N",
            description = "The layers of its classifier (default: ${DEFAULT-VALUE}).")
    private int taskLayers = 2;

    @Option(names = "--residual", description = "Adds a map of a node's own features before the classifier.")
    private boolean residual;

    @Option(
            names = "--centred",
            description =
                    "Reads each metapath as a direction from the training rows' mean (default: with --train-on means).")
    private @Nullable Boolean centred;

    @Option(
            names = "--epochs",
            paramLabel = "N",
            description = "The most passes of training (default: ${DEFAULT-VALUE}).")
    private int passes = 200;

    @Option(
            names = "--patience",
            paramLabel = "N",
            description = "Stops this many passes after the best score or loss (default: ${DEFAULT-VALUE}).")
    private int patience = 50;

    Trainer trainer() {
        return trainer(false);
    }

    /** A plain model learns little from a few averaged rows, so one that is to train {@code onMeans} is centred. */
    Trainer trainer(boolean onMeans) {
        SeHgnn.Shape shape = new SeHgnn.Shape(
                checked("--width", width, SeHgnn.Shape.MAX_WIDTH),
                checked("--task-layers", taskLayers, SeHgnn.Shape.MAX_TASK_LAYERS),
                residual,
                centred == null ? onMeans : centred);
        return new Trainer(shape, checked("--epochs", passes, 1_000_000), checked("--patience", patience, 1_000_000));
    }

    static int checked(String option, int value, int most) {
        if (value < 1 || value > most) {
            throw new ConfigRefusal(option + ": expected a number from 1 to " + most);
        }
        return value;
    }
}
