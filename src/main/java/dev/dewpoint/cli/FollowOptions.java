package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.evaluation.ScoreHistory;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.http.Metrics;
import dev.dewpoint.service.http.WebServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code evaluate --follow}. */
final class FollowOptions {
    private static final String LINE = "%8s %9s %9s %13s %8s%n";

    @Option(
            names = "--follow",
            description =
                    "INPUT is a service's config. Retrains on its new snapshots, and scores the live graph's validation nodes.")
    private boolean wanted;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "With --follow: stops after this many models. Otherwise it runs until Ctrl-C.")
    private long rounds = Long.MAX_VALUE;

    @Mixin
    private HttpOptions http = new HttpOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    boolean isWanted() {
        return wanted;
    }

    void run(Config config, Trainer trainer, CondensedGraph.Training training, @Nullable Path plotFile, PrintWriter out)
            throws IOException {
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        ScoreHistory history = new ScoreHistory();
        try (WebServer server = new WebServer(http.place());
                Metrics metrics = new Metrics(server, config.name());
                Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                LiveEvaluation evaluation = new LiveEvaluation(
                        cluster,
                        new Retrainer(trainer, training, config.condense().seed()),
                        metrics.registry())) {
            server.start();
            out.println("Training on " + (training == CondensedGraph.Training.DRAW ? "fresh draws from " : "")
                    + "each new snapshot, once there are training and validation labels. The score is also at "
                    + server.address() + "/metrics");
            out.printf(LINE, "epoch", "micro-F1", "macro-F1", "trained once", "train");
            evaluation.follow(rounds, stop, round -> {
                Retrainer.Scores scores = round.scores();
                out.printf(
                        LINE,
                        round.epoch(),
                        fixed(scores.retrained().micro()),
                        fixed(scores.retrained().macro()),
                        fixed(scores.trainedOnce().micro()),
                        fixed(scores.trainingSeconds()) + " s");
                if (plotFile != null) {
                    history.add(scores);
                }
            });
        }
        if (plotFile != null) {
            history.writePlot(plotFile);
        }
    }

    private static String fixed(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
