package dev.dewpoint.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** The metrics of one process, on {@code /metrics}. */
public final class Metrics {
    private Metrics() {}

    /** Every metric has the label {@code graph}, with the name of the config. */
    public static MeterRegistry serve(WebServer server, String name) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        registry.config().commonTags("graph", name);
        server.open(
                "/metrics",
                () -> new WebServer.Reply(
                        200,
                        "text/plain; version=0.0.4; charset=utf-8",
                        registry.scrape().getBytes(UTF_8)));
        return registry;
    }
}
