package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.evaluation.ServiceClient;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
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
                LiveEvaluation evaluation = new LiveEvaluation(
                        deployment.cluster(),
                        new ServiceClient(new ServiceAddress(deployment.address(), TOKEN), new CompletableFuture<>()),
                        LiveEvaluation.USUAL_FANOUT,
                        new Retrainer(
                                new Trainer(new SeHgnn.Shape(32, 2, false), 150, 1), CondensedGraph.Training.DRAW, 0),
                        metrics)) {
            sendAndWait(deployment.cluster(), events);
            Retrainer.Scores first = next(evaluation);
            assertThat(first.snapshotAlone().micro()).isGreaterThan(LEARNT);
            assertThat(first.withSamples().micro()).isGreaterThan(LEARNT);
            assertThat(first.trainedOnce()).isEqualTo(first.snapshotAlone());

            events.clear();
            IntStream.range(0, 8).forEach(trade -> graph.tradeClasses());
            sendAndWait(deployment.cluster(), events);
            Retrainer.Scores scores = next(evaluation);
            assertThat(scores.snapshotAlone().micro())
                    .isGreaterThan(LEARNT)
                    .isEqualTo(
                            metrics.get("dewpoint.validation.micro.f1").gauge().value());
            assertThat(scores.withSamples().micro())
                    .isGreaterThan(LEARNT)
                    .isEqualTo(metrics.get("dewpoint.validation.samples.micro.f1")
                            .gauge()
                            .value());
            assertThat(scores.trainedOnce().micro()).isLessThan(LEARNT);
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
            assertThat(lines.get(1)).contains("trained once", "with samples");
            String[] columns = lines.get(2).strip().split(" +");
            Tree overview = Tree.parseJson(get(deployment, "/overview"));
            assertThat(charted(overview.get("accuracy"))).containsExactly(columns[1]);
            assertThat(charted(overview.get("accuracy_with_samples"))).containsExactly(columns[6]);
            assertThat(folder.resolve("plot.svg"))
                    .content()
                    .contains("retrained on fresh snapshots", "and then on samples");

            assertThat(follow(cluster, other.address()).err()).contains("serves another graph, \"other\"", "--url");
            assertThat(follow(cluster, "http://user:hidden@127.0.0.1:1").err())
                    .contains("--url: expected")
                    .doesNotContain("hidden");
            assertThat(post(deployment, "/scores", "{\"snapshot\": \"<b>\", \"samples\": 1}"))
                    .contains("snapshot: expected a number from 0 to 100");
        }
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
