package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.SampleFile;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** {@code POST /sample} over HTTP. */
class SampleServiceTest extends OnABroker {
    private static final String TOKEN = "a-token-for-this-test";
    private static final String FULL = "{\"split\": \"train\", \"count\": 20, \"fanout\": [-1, -1], \"seed\": 3}";

    private final HttpClient client = HttpClient.newHttpClient();

    @Test
    void eachInstanceServesTheWholeGraphOrNothing() throws Exception {
        Config config = source("sampled").set("partitions", "4").resolve(EvolvingGraph.schema(2));
        List<Event> events = generated(300);
        NaiveGraph graph = new NaiveGraph(config.schema(), events);
        try (Deployment first = guarded(config, "first")) {
            send(first.cluster(), events);
            checkSnapshot(first.cluster(), events);
            assertThat(isServed(first, graph)).isTrue();
            try (Deployment second = guarded(config, "second")) {
                await(() -> isServed(second, graph) & isServed(first, graph) && hasShards(second) && hasShards(first));
                await(() -> isServed(second, graph) & isServed(first, graph));
            }
            await(() -> isServed(first, graph));
        }
    }

    @Test
    void whatItRefusesItNames() throws Exception {
        Config config = config("refusing");
        try (Deployment service = guarded(config, "")) {
            send(service.cluster(), generated(50));
            checkSnapshot(service.cluster(), generated(50));
            for (String path : List.of("/sample", "/shard?0")) {
                assertThat(post(service, path, FULL, "Accept", "*/*").statusCode())
                        .isEqualTo(401);
            }
            Map<String, String> causes = Map.of(
                    "{\"split\": \"trian\", \"count\": 1}", "trian",
                    "{\"split\": \"train\"}", "count",
                    "{\"ids\": [\"1\"], \"split\": \"val\"}", "either",
                    "{\"ids\": [1.5]}", "ids",
                    "{\"ids\": [], \"fanout\": [-2]}", "fanout",
                    "{\"split\": \"val\", \"count\": 1, \"skip\": 0}", "seed",
                    "{\"id\": []}", "id",
                    "[1]", "JSON object");
            for (Map.Entry<String, String> bad : causes.entrySet()) {
                HttpResponse<byte[]> reply = ask(service, "/sample", bad.getKey());
                assertThat(reply.statusCode()).as(bad.getKey()).isEqualTo(400);
                assertThat(new String(reply.body(), UTF_8)).contains(bad.getValue());
            }
            HttpResponse<byte[]> tooMany = ask(service, "/sample", "{\"ids\": [" + "1,".repeat(1_000_000) + "1]}");
            assertThat(tooMany.statusCode()).isEqualTo(413);
            assertThat(new String(tooMany.body(), UTF_8)).contains("the limit is 1000000");
            assertThat(ask(service, "/sample", FULL).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aPageOfAnotherOriginGetsNoSampleFromLoopback() throws Exception {
        try (Deployment service = deploy(config("origins"))) {
            await(() ->
                    post(service, "/sample", FULL, "Origin", service.address()).statusCode() == 200);
            assertThat(post(service, "/sample", FULL, "Origin", "https://example.org")
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    private Deployment guarded(Config config, String instance) throws IOException {
        return new Deployment(
                config,
                Optional.of(bootstrap()),
                folder.resolve(instance),
                0,
                new WebServer.Place("127.0.0.1", 0, TOKEN),
                false);
    }

    /** A shard that is there answers a question to leave, which changes nothing. */
    private boolean hasShards(Deployment instance) throws Exception {
        for (int shard = 0; shard < 4; shard++) {
            if (ask(instance, "/shard?" + shard, "\1\0").statusCode() == 200) {
                return true;
            }
        }
        return false;
    }

    /** Fails on any reply but an exact sample or a request to come back. */
    private boolean isServed(Deployment instance, NaiveGraph graph) throws Exception {
        HttpResponse<byte[]> reply = ask(instance, "/sample", FULL);
        if (reply.statusCode() != 200) {
            assertThat(reply.statusCode()).as(new String(reply.body(), UTF_8)).isEqualTo(503);
            assertThat(reply.headers().firstValue("Retry-After")).isPresent();
            return false;
        }
        SampleFile sample = new SampleFile(graph.schema(), reply.body());
        assertThat(sample.seeds()).hasSize(20);
        sample.checkFull(graph, 2, Split.TRAIN);
        return true;
    }

    private HttpResponse<byte[]> ask(Deployment instance, String path, String body) throws Exception {
        return post(instance, path, body, "Authorization", "Bearer " + TOKEN);
    }

    private HttpResponse<byte[]> post(Deployment instance, String path, String body, String header, String value)
            throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(instance.address() + path))
                        .header(header, value)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }
}
