package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import java.io.File;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** What an operator sees of a running service. */
class PageTest extends OnABroker {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";

    @Test
    void thePageUpdatesAndShowsMarkupAsText() throws Exception {
        File driver = new File("/usr/bin/chromedriver");
        assumeTrue(driver.exists(), "there is no " + driver);
        Schema schema = EvolvingGraph.schema(2);
        Config config = source("paged")
                .resolve(schema.withClasses(Stream.concat(
                                Stream.of(MARKUP), schema.classes().stream().skip(1))
                        .toList()));
        ChromeOptions options = new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-first-run");
        ChromeDriver browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> producer = deployment.cluster().producer()) {
            Function<String, String> text = id -> browser.findElement(By.id(id)).getText();
            browser.get(deployment.address());
            await(() -> text.apply("nodes").equals("0"));

            send(deployment.cluster(), generated(40));
            producer.send(new ProducerRecord<>(
                            "paged.events", ("{\"kind\":\"node\",\"id\":\"" + MARKUP + "\"}").getBytes(UTF_8)))
                    .get();
            await(() -> text.apply("rejections").contains(MARKUP)
                    && text.apply("classes").contains(MARKUP)
                    && text.apply("nodes").equals("110"));
            assertThat(browser.findElement(By.id("scores")).isDisplayed()).isFalse();
            FollowTest.post(deployment, "/scores", "{\"snapshot\": 81.5, \"samples\": 90.25}");
            await(() -> text.apply("scores").equals("81.5 snapshot alone 90.3 with samples"));
            assertThat(browser.findElements(By.cssSelector("#accuracy polyline")))
                    .hasSize(2);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            assertThat(browser.findElements(By.cssSelector("#picture circle"))).isNotEmpty();
            assertThat(browser.getTitle()).contains("paged");
        } finally {
            browser.quit();
        }
    }

    @Test
    void everyInstanceHasTheMetricsOfTheWholeServiceAcrossARebalance() throws Exception {
        Config config = source("metered").set("partitions", "2").resolve(EvolvingGraph.schema(2));
        List<Event> events = generated(40);
        try (Deployment second = new Deployment(
                config, Optional.of(bootstrap()), folder.resolve("second"), 0, WebServer.Place.loopback(0), false)) {
            try (Deployment first = deploy(config)) {
                send(first.cluster(), events);
                checkSnapshot(first.cluster(), events);
                for (Deployment instance : List.of(first, second)) {
                    await(() -> get(instance, "/metrics")
                            .contains("dewpoint_events_total{graph=\"metered\",kind=\"edge\"} 1080.0"));
                }
            }
            send(second.cluster(), events);
            await(() ->
                    get(second, "/metrics").contains("dewpoint_events_total{graph=\"metered\",kind=\"edge\"} 2160.0"));
            assertThat(get(second, "/metrics"))
                    .contains(
                            "dewpoint_nodes{graph=\"metered\",type=\"paper\"} 40.0",
                            "jvm_memory_used_bytes",
                            "dewpoint_phase_seconds_total")
                    .containsPattern("kafka_stream_state_size_all_mem_tables.*task_id=\"1_0\"")
                    .containsPattern("kafka_stream_state_size_all_mem_tables.*task_id=\"1_1\"");
        }
    }

    @Test
    void aTokenGuardsUsersDataButNotProbesAndMetrics() throws Exception {
        List<Event> events = generated(20);
        try (Deployment deployment = new Deployment(
                config("guarded"),
                Optional.of(bootstrap()),
                folder,
                0,
                new WebServer.Place("127.0.0.1", 0, "secret"),
                false)) {
            send(deployment.cluster(), events);
            checkSnapshot(deployment.cluster(), events);
            Stream.of("/", "/overview", "/rejected", "/snapshot", "/scores")
                    .forEach(path -> assertThat(get(deployment, path)).startsWith("give the token"));
            assertThat(get(deployment, "/healthz") + get(deployment, "/metrics"))
                    .startsWith("ok\n# HELP");

            URLConnection download =
                    URI.create(deployment.address() + "/snapshot").toURL().openConnection();
            download.setRequestProperty("Authorization", "Bearer secret");
            try (InputStream body = download.getInputStream()) {
                assertThat(folder.resolve("out.safetensors")).hasBinaryContent(body.readAllBytes());
            }
        }
    }
}
