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
    private @Nullable String measure;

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

    /** Scores of another measure start their chart afresh. */
    synchronized void scored(String measure, double snapshotAlone, double withSamples, @Nullable Double constant) {
        if (!measure.equals(this.measure)) {
            series.keySet().removeIf(name -> name.startsWith("accuracy"));
            this.measure = measure;
        }
        long millis = System.currentTimeMillis();
        add("accuracy", millis, snapshotAlone);
        add("accuracy_with_samples", millis, withSamples);
        // The chart's lines share their times, so this one ends with the first score that lacks it.
        if (constant == null) {
            series.remove("accuracy_of_constant");
        } else {
            add("accuracy_of_constant", millis, constant);
        }
    }

    synchronized Map<String, Object> toMap() {
        Map<String, Object> copy = new TreeMap<>();
        series.forEach((name, points) -> copy.put(
                name, points.stream().map(point -> List.of(point[0], point[1])).toList()));
        if (measure != null) {
            copy.put("accuracy_measure", measure);
        }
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
