package dev.dewpoint.service.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics of one process, on {@code /metrics}. Those of the JVM are bound at the first scrape, to start sooner. */
public final class Metrics implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final List<Runnable> updates = new CopyOnWriteArrayList<>();
    private @Nullable JvmGcMetrics collections;

    /** Every metric has the label {@code graph}, with the name of the config. */
    public Metrics(WebServer server, String name) {
        registry.config().commonTags("graph", name);
        server.open("/metrics", () -> Reply.of(200, "text/plain; version=0.0.4; charset=utf-8", scrape()));
    }

    public MeterRegistry registry() {
        return registry;
    }

    public void beforeEachScrape(Runnable update) {
        updates.add(update);
    }

    @Override
    public synchronized void close() {
        if (collections != null) {
            collections.close();
        }
        registry.close();
    }

    private synchronized String scrape() {
        if (collections == null) {
            collections = new JvmGcMetrics();
            Stream.of(
                            collections,
                            new JvmMemoryMetrics(),
                            new JvmThreadMetrics(),
                            new ProcessorMetrics(),
                            new UptimeMetrics())
                    .forEach(binder -> binder.bindTo(registry));
        }
        updates.forEach(Runnable::run);
        return registry.scrape();
    }
}
