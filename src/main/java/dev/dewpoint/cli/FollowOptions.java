package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.evaluation.ScoreHistory;
import dev.dewpoint.learn.evaluation.ServiceClient;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.http.Metrics;
import dev.dewpoint.service.http.WebServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code evaluate --follow}. */
final class FollowOptions {
    private static final String USUAL_URL = "http://127.0.0.1:" + Port.HTTP;

    @Option(
            names = "--follow",
            description =
                    "INPUT is a service's config. Retrains on its new snapshots and then on its samples, and scores samples of validation nodes.")
    private boolean wanted;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "With --follow: stops after this many models. Otherwise it runs until Ctrl-C.")
    private long rounds = Long.MAX_VALUE;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "With --follow: the service's status page, for samples (default: ${DEFAULT-VALUE}). Its token is DEWPOINT_HTTP_TOKEN.")
    private String url = USUAL_URL;

    @Option(
            names = "--fanout",
            paramLabel = "N",
            description =
                    "With --follow: the edges per node and relation in a sample; -1 takes all (default: ${DEFAULT-VALUE}).")
    private int fanout = LiveEvaluation.USUAL_FANOUT;

    @Mixin
    private HttpOptions http = new HttpOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    boolean isWanted() {
        return wanted;
    }

    void run(Config config, Trainer trainer, CondensedGraph.Training training, @Nullable Path plotFile, PrintWriter out)
            throws IOException {
        if (fanout < 1 && fanout != -1) {
            throw new ConfigRefusal("--fanout: expected a number above 0, or -1 for all edges");
        }
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        WebServer.Place place = ownPlace();
        ServiceClient service = new ServiceClient(new ServiceAddress(url, place.token()), stop);
        ScoreHistory history = new ScoreHistory();
        try (WebServer server = new WebServer(place);
                Metrics metrics = new Metrics(server, config.name());
                Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                LiveEvaluation evaluation = new LiveEvaluation(
                        cluster,
                        service,
                        fanout,
                        new Retrainer(trainer, training, config.condense().seed()),
                        metrics.registry())) {
            server.start();
            out.println("Training on " + (training == CondensedGraph.Training.DRAW ? "fresh draws from " : "")
                    + "each new snapshot and then on samples, once there are training and validation labels. The scores are also at "
                    + server.address() + "/metrics");
            RoundTable table = new RoundTable(out);
            evaluation.follow(rounds, stop, round -> {
                table.print(round);
                if (plotFile != null) {
                    history.add(round.scores());
                }
            });
        }
        if (plotFile != null) {
            history.writePlot(plotFile);
        }
    }

    /** Leaves the usual port to a service that is expected there, and may not have started yet. */
    private WebServer.Place ownPlace() {
        WebServer.Place place = http.place();
        return url.equals(USUAL_URL) && place.port() == Port.HTTP
                ? new WebServer.Place(place.host(), 0, place.token())
                : place;
    }
}
