package dev.dewpoint.service.http;

import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Manifest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The last few hundred points of what the page charts, each as epoch milliseconds and a value. */
public final class History {
    private static final int POINTS = 300;

    private final Map<String, Deque<double[]>> series = new TreeMap<>();
    private @Nullable Manifest last;

    public synchronized void published(Manifest manifest) {
        long millis = manifest.publishedMillis();
        if (manifest.oldestEventMillis() > 0) {
            add("freshness", millis, manifest.secondsFromEvent());
        }
        if (last != null && millis > last.publishedMillis()) {
            long events = manifest.figures().sum(Figure.EVENTS) - last.figures().sum(Figure.EVENTS);
            add("throughput", millis, 1e3 * (double) Math.max(0, events) / (double) (millis - last.publishedMillis()));
        }
        last = manifest;
    }

    synchronized void scored(double snapshotAlone, double withSamples) {
        long millis = System.currentTimeMillis();
        add("accuracy", millis, snapshotAlone);
        add("accuracy_with_samples", millis, withSamples);
    }

    synchronized Map<String, Object> toMap() {
        Map<String, Object> copy = new TreeMap<>();
        series.forEach((name, points) -> copy.put(
                name, points.stream().map(point -> List.of(point[0], point[1])).toList()));
        return copy;
    }

    private void add(String name, long millis, double value) {
        Deque<double[]> points = series.computeIfAbsent(name, unused -> new ArrayDeque<>());
        points.add(new double[] {(double) millis, value});
        if (points.size() > POINTS) {
            points.remove();
        }
    }
}
