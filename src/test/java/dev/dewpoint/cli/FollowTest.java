package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.evaluation.ServiceClient;
import dev.dewpoint.learn.model.Measure;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Models that are retrained beside a running service, and validated on its samples. */
class FollowTest extends OnABroker {
    private static final String TOKEN = "sécret";
    /** Far from either side, as the rows depend on how the events happen to be cut into rounds. */
    private static final double LEARNT = 60;

    @Test
    void bothModelsFollowADriftThatTheFirstMisses() throws Exception {
        Config config = source("followed")
                .set("condense.ratio", "0.05")
                .set("partitions", "2")
                .resolve(EvolvingGraph.schema(16));
        List<Event> events = new ArrayList<>();
        EvolvingGraph graph = new EvolvingGraph(0, 16, events::add);
        graph.grow(1200);
        MeterRegistry metrics = new SimpleMeterRegistry();
        try (Deployment deployment = guarded(config);
                LiveEvaluation evaluation = evaluation(deployment, TOKEN, metrics)) {
            sendAndWait(deployment.cluster(), events);
            Retrainer.Scores first = next(evaluation);
            assertThat(first.snapshotAlone().lead()).isGreaterThan(LEARNT);
            assertThat(first.withSamples().lead()).isGreaterThan(LEARNT);
            assertThat(first.trainedOnce()).isEqualTo(first.snapshotAlone());

            events.clear();
            IntStream.range(0, 8).forEach(trade -> graph.tradeClasses());
            sendAndWait(deployment.cluster(), events);
            Retrainer.Scores scores = next(evaluation);
            assertThat(scores.snapshotAlone().lead())
                    .isGreaterThan(LEARNT)
                    .isEqualTo(
                            metrics.get("dewpoint.validation.micro.f1").gauge().value());
            assertThat(scores.withSamples().lead())
                    .isGreaterThan(LEARNT)
                    .isEqualTo(metrics.get("dewpoint.validation.samples.micro.f1")
                            .gauge()
                            .value());
            assertThat(scores.trainedOnce().lead()).isLessThan(LEARNT);
            assertThat(follow(deployment.cluster(), deployment.address()).err()).contains("set DEWPOINT_HTTP_TOKEN");
        }
    }

    @Test
    void theCommandNeedsNoEventsAndPutsItsScoresOnThePage() throws Exception {
        try (Deployment deployment = deploy(config("scored"));
                Deployment other = deploy(config("other"), "other", false);
                Admin admin = admin()) {
            Cluster cluster = deployment.cluster();
            sendAndWait(cluster, generated(100));
            sendAndWait(other.cluster(), generated(20));
            admin.deleteRecords(Map.of(new TopicPartition("scored.events", 0), RecordsToDelete.beforeOffset(1000)))
                    .all()
                    .get();

            List<String> lines = follow(cluster, deployment.address() + "/")
                    .succeeds()
                    .out()
                    .lines()
                    .toList();
            assertThat(lines.get(1)).contains("micro-F1", "trained once", "with samples", "constant");
            String[] columns = lines.get(2).strip().split(" +");
            Tree overview = Tree.parseJson(get(deployment, "/overview"));
            assertThat(charted(overview.get("accuracy"))).containsExactly(columns[1]);
            assertThat(charted(overview.get("accuracy_with_samples"))).containsExactly(columns[6]);
            assertThat(charted(overview.get("accuracy_of_constant"))).containsExactly(columns[9]);
            assertThat(folder.resolve("plot.svg"))
                    .content()
                    .contains("retrained on fresh snapshots", "and then on samples");

            assertThat(follow(cluster, other.address()).err()).contains("serves another graph, \"other\"", "--url");
            assertThat(follow(cluster, "http://user:hidden@127.0.0.1:1").err())
                    .contains("--url: expected")
                    .doesNotContain("hidden");
            assertThat(post(deployment, "/scores", "{\"snapshot\": \"<b>\", \"samples\": 1}"))
                    .contains("snapshot: expected a number from 0 to 100");

            post(deployment, "/scores", "{\"snapshot\": 1, \"samples\": 2, \"measure\": \"Recall\"}");
            overview = Tree.parseJson(get(deployment, "/overview"));
            assertThat(overview.get("accuracy_measure").text()).isEqualTo("Recall");
            assertThat(charted(overview.get("accuracy"))).containsExactly("1.0");
            assertThat(overview.get("accuracy_of_constant").isAbsent()).isTrue();
        }
    }

    @Test
    void twoClassesAreFollowedByAuroc() throws Exception {
        Schema schema = EvolvingGraph.schema(16).withClasses(List.of("fine", "spam"));
        Config config = source("ranked").set("condense.ratio", "0.05").resolve(schema);
        List<Event> events = new ArrayList<>();
        new EvolvingGraph(0, 16, event -> events.add(withOneClassAsSpam(event))).grow(600);
        MeterRegistry metrics = new SimpleMeterRegistry();
        try (Deployment deployment = deploy(config);
                LiveEvaluation evaluation = evaluation(deployment, "", metrics)) {
            sendAndWait(deployment.cluster(), events);
            Retrainer.Scores scores = next(evaluation);
            assertThat(metrics.get("dewpoint.validation.auroc").gauge().value())
                    .isEqualTo(scores.snapshotAlone().lead())
                    .isGreaterThan(LEARNT);
            assertThat(metrics.get("dewpoint.validation.samples.average.precision")
                            .gauge()
                            .value())
                    .isGreaterThan(scores.constant().get(Measure.AVERAGE_PRECISION));
            assertThat(metrics.get("dewpoint.validation.constant.auroc").gauge().value())
                    .isEqualTo(50);
            assertThat(metrics.get("dewpoint.validation.micro.f1").gauge().value())
                    .isEqualTo(scores.snapshotAlone().get(Measure.MICRO_F1))
                    .isNotNaN();
            assertThat(Tree.parseJson(get(deployment, "/overview"))
                            .get("accuracy_measure")
                            .text())
                    .isEqualTo("AUROC");

            StringWriter printed = new StringWriter();
            Score constant = scores.constant();
            new RoundTable(new PrintWriter(printed))
                    .print(new LiveEvaluation.Round(
                            1, new Retrainer.Scores(constant, constant, constant, constant, 0, 0)));
            assertThat(printed.toString())
                    .containsPattern("AUROC +avg. precision")
                    .contains("no better than the constant answer: both models");
        }
    }

    private static Event withOneClassAsSpam(Event event) {
        return event instanceof Event.Label label && label.classes().length > 0
                ? new Event.Label(label.id(), new int[] {label.classes()[0] == 0 ? 1 : 0}, label.split(), false)
                : event;
    }

    private static LiveEvaluation evaluation(Deployment deployment, String token, MeterRegistry metrics) {
        return new LiveEvaluation(
                deployment.cluster(),
                new ServiceClient(new ServiceAddress(deployment.address(), token), new CompletableFuture<>()),
                LiveEvaluation.USUAL_FANOUT,
                new Retrainer(new Trainer(new SeHgnn.Shape(32, 2, false), 150, 1), CondensedGraph.Training.DRAW, 0),
                metrics);
    }

    static String post(Deployment deployment, String path, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(deployment.address() + path))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private Deployment guarded(Config config) throws IOException {
        return new Deployment(
                config, Optional.of(bootstrap()), folder, 0, new WebServer.Place("127.0.0.1", 0, TOKEN), false);
    }

    private void sendAndWait(Cluster cluster, List<Event> events) throws IOException {
        send(cluster, events);
        command("snapshot", cluster, "--caught-up", "--out", folder.resolve("out"))
                .succeeds();
    }

    private Run follow(Cluster cluster, String url) throws IOException {
        String plot = "--plot=" + folder.resolve("plot.svg");
        return command(
                "evaluate",
                cluster,
                "--follow",
                "--url=" + url,
                "--rounds=1",
                "--width=8",
                "--epochs=20",
                "--http-port=0",
                plot);
    }

    private static Stream<String> charted(Tree points) {
        return points.list().stream()
                .map(point ->
                        String.format(Locale.ROOT, "%.1f", point.list().get(1).number("a score", score -> true)));
    }

    private static Retrainer.Scores next(LiveEvaluation evaluation) {
        return Stream.generate(evaluation::next)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .scores();
    }
}
