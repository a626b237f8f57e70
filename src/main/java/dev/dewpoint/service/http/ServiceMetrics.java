package dev.dewpoint.service.http;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Manifest;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The service's own metrics. They come from committed manifests, so every instance has those of the whole service,
 * whichever shards it holds before or after a rebalance.
 */
public final class ServiceMetrics {
    private static final String PREFIX = "dewpoint.";
    private static final int MAX_CLASSES = 50;
    private static final String OTHER_CLASSES = "(others)";
    private static final List<String> KINDS = List.of("node", "edge", "label", "row", "unknown");

    private final MeterRegistry registry;
    private final long startMillis = System.currentTimeMillis();
    private final Map<String, MultiGauge> gauges = new HashMap<>();
    private final Timer latency;

    public ServiceMetrics(MeterRegistry registry) {
        this.registry = registry;
        latency = Timer.builder(PREFIX + "event.to.snapshot")
                .description("From the oldest event of a snapshot to its publication")
                .serviceLevelObjectives(
                        LongStream.of(100, 250, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 300_000, 3_600_000)
                                .mapToObj(Duration::ofMillis)
                                .toArray(Duration[]::new))
                .register(registry);
    }

    public void observe(Observed service, Metrics metrics) {
        gauge("lag.events", "Input records that no snapshot covers yet", service::lag);
        gauge(
                "stuck",
                "1 where work has waited too long without progress",
                () -> service.state().equals(Observed.STUCK) ? 1 : 0);
        metrics.beforeEachScrape(() -> {
            Manifest newest = service.newest();
            // Before the first, the wait is as long as this process has run.
            long since = newest == null ? startMillis : newest.publishedMillis();
            set(
                    "snapshot.age.seconds",
                    "Since the newest snapshot",
                    "",
                    Map.of("", Math.max(0, System.currentTimeMillis() - since) / 1e3));
            if (newest != null) {
                describe(newest, service);
            }
        });
    }

    /** Counts the work of an epoch, unless that was before this process. */
    public void published(Manifest manifest) {
        boolean fresh = manifest.publishedMillis() >= startMillis;
        if (fresh && manifest.oldestEventMillis() > 0) {
            latency.record(Duration.ofMillis(Math.round(1e3 * manifest.secondsFromEvent())));
        }
        for (Figure figure : figures(Figure.Span.EPOCH)) {
            manifest.figures()
                    .of(figure)
                    .forEach((label, value) -> Counter.builder(PREFIX + figure.key())
                            .description(figure.meaning)
                            .tag(figure.label, label)
                            .register(registry)
                            .increment(fresh ? value : 0));
        }
    }

    private void describe(Manifest newest, Observed service) {
        set(
                "snapshot.epoch",
                "The number of the newest snapshot",
                "",
                Map.of("", newest.header().epoch()));
        set("nodes", "Nodes of the whole graph", "type", newest.header().nodes());
        for (Figure figure : figures(Figure.Span.NOW)) {
            Map<String, Double> values = newest.figures().of(figure);
            set(
                    figure.key(),
                    figure.meaning,
                    figure.label,
                    figure.label.equals("class") ? bounded(values, newest) : values);
        }
        for (Figure figure : figures(Figure.Span.TOTAL)) {
            for (String kind : KINDS) {
                if (registry.find(PREFIX + figure.key()).tag(figure.label, kind).meter() == null) {
                    FunctionCounter.builder(
                                    PREFIX + figure.key(),
                                    service,
                                    own -> requireNonNull(own.newest())
                                            .figures()
                                            .of(figure)
                                            .getOrDefault(kind, 0.0))
                            .description(figure.meaning)
                            .tag(figure.label, kind)
                            .register(registry);
                }
            }
        }
    }

    /** The first classes of the config, so that the set of labels never changes. */
    private static Map<String, Double> bounded(Map<String, Double> byClass, Manifest manifest) {
        Map<String, Double> bounded = new HashMap<>();
        manifest.header().setting("target").get("classes").list().stream()
                .limit(MAX_CLASSES)
                .forEach(name -> bounded.put(name.text(), 0.0));
        byClass.forEach(
                (name, value) -> bounded.merge(bounded.containsKey(name) ? name : OTHER_CLASSES, value, Double::sum));
        return bounded;
    }

    private void gauge(String name, String meaning, Supplier<Number> value) {
        Gauge.builder(PREFIX + name, value).description(meaning).register(registry);
    }

    private void set(String name, String meaning, String label, Map<String, ? extends Number> values) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        values.forEach((key, value) ->
                rows.add(MultiGauge.Row.of(label.isEmpty() ? Tags.empty() : Tags.of(label, key), value)));
        gauges.computeIfAbsent(
                        name,
                        unused -> MultiGauge.builder(PREFIX + name)
                                .description(meaning)
                                .register(registry))
                .register(rows, true);
    }

    private static List<Figure> figures(Figure.Span span) {
        return Arrays.stream(Figure.values())
                .filter(figure -> figure.span == span)
                .toList();
    }
}
