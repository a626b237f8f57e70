package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.Metrics;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.RandomHistory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** From the service's topics to a model that scores the whole graph. */
class ExportTest extends OnABroker {
    @Test
    void theGraphIsTheJoinOfTheEventsUpToTheEndOrToASnapshot() throws Exception {
        RandomHistory history = new RandomHistory(4, 2, 60, 0.2);
        List<Event> events = history.growth();
        Schema schema = history.config().schema();
        Path out = folder.resolve("whole.safetensors");
        Path ids = folder.resolve("ids.csv");
        try (Deployment deployment = deploy(history.config())) {
            Cluster cluster = deployment.cluster();
            send(cluster, events.subList(0, 500));
            checkSnapshot(cluster, events.subList(0, 500));
            send(cluster, events.subList(500, events.size()));

            command("export", cluster, "--out", out, "--ids", ids, "--at", folder.resolve("out.safetensors"))
                    .succeeds();
            Exports.check(new NaiveGraph(schema, events.subList(0, 500)), out);
            command("export", cluster, "--out", out).succeeds();
            Exports.check(new NaiveGraph(schema, events), out);
            command("export", cluster, Run.writeEvents(schema, events, folder.resolve("all.jsonl")), "--out", out)
                    .succeeds();
            Exports.check(new NaiveGraph(schema, events), out);
            assertThat(ids).content().startsWith("type,id,row\n");
        }
    }

    @Test
    void aFollowerRetrainsAndExposesItsScore() throws Exception {
        Config config = source("followed").set("condense.ratio", "0.05").resolve(EvolvingGraph.schema(16));
        List<Event> events = new ArrayList<>();
        EvolvingGraph graph = new EvolvingGraph(0, 16, events::add);
        graph.grow(1200);
        try (Deployment deployment = deploy(config)) {
            Cluster cluster = deployment.cluster();
            send(cluster, events);
            checkSnapshot(cluster, events);
            WebServer server = new WebServer(WebServer.Place.loopback(0));
            io.micrometer.core.instrument.MeterRegistry metrics = new Metrics(server, "followed").registry();
            Trainer trainer = new Trainer(new SeHgnn.Shape(32, 2, false), 150, 1);
            try (server;
                    LiveEvaluation evaluation = new LiveEvaluation(
                            cluster, new Retrainer(trainer, CondensedGraph.Training.DRAW, 0), metrics)) {
                assertThat(next(evaluation).retrained().micro()).isGreaterThan(80);
                events.clear();
                IntStream.range(0, 8).forEach(trade -> graph.tradeClasses());
                send(cluster, events);
                command("snapshot", cluster, "--caught-up", "--out", folder.resolve("out"))
                        .succeeds();
                Retrainer.Scores scores = next(evaluation);
                assertThat(scores.retrained().micro())
                        .isGreaterThan(80)
                        .isEqualTo(metrics.get("dewpoint.validation.micro.f1")
                                .gauge()
                                .value());
                assertThat(scores.trainedOnce().micro()).isLessThan(60);
            }
            Path plot = folder.resolve("plot.svg");
            assertThat(command(
                                    "evaluate",
                                    cluster,
                                    "--follow",
                                    "--rounds",
                                    1,
                                    "--width",
                                    8,
                                    "--epochs",
                                    2,
                                    "--http-port",
                                    0,
                                    "--plot",
                                    plot)
                            .succeeds()
                            .out())
                    .contains("trained once");
            assertThat(plot).content().contains("retrained on fresh snapshots");
        }
    }

    @Test
    void theConfigOfTheDemoIsCurrent() {
        assertThat(ConfigSource.ofFile(Path.of("topology/demo.yaml")).resolve().schema())
                .isEqualTo(EvolvingGraph.schema(32));
    }

    private static Retrainer.Scores next(LiveEvaluation evaluation) {
        return Stream.generate(evaluation::next)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .scores();
    }
}
