package dev.dewpoint.snapshot;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Tree;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Values of each {@link Figure}, by label. Those of several shards or batches add up. */
public final class Figures {
    private final Map<Figure, Map<String, double[]>> values = new EnumMap<>(Figure.class);

    public void add(Figure figure, String label, double value) {
        values.computeIfAbsent(figure, unused -> new LinkedHashMap<>())
                .computeIfAbsent(label, unused -> new double[1])[0] += value;
    }

    public void add(Figures other) {
        other.values.keySet().forEach(figure -> other.of(figure).forEach((label, value) -> add(figure, label, value)));
    }

    /** Adds what {@link #write} wrote. */
    public void add(ByteReader in) {
        for (int figures = in.index(); figures > 0; figures--) {
            Figure figure = Figure.values()[in.index()];
            for (double value : in.doubles()) {
                add(figure, in.text(), value);
            }
        }
    }

    public Map<String, Double> of(Figure figure) {
        Map<String, Double> byLabel = new LinkedHashMap<>();
        values.getOrDefault(figure, Map.of()).forEach((label, value) -> byLabel.put(label, value[0]));
        return byLabel;
    }

    public long sum(Figure figure) {
        return Math.round(
                of(figure).values().stream().mapToDouble(Double::doubleValue).sum());
    }

    public void write(ByteWriter out) {
        out.unsigned(values.size());
        values.forEach((figure, byLabel) -> {
            out.unsigned(figure.ordinal())
                    .doubles(byLabel.values().stream()
                            .mapToDouble(value -> value[0])
                            .toArray());
            byLabel.keySet().forEach(out::text);
        });
    }

    /** For JSON, where a count should have no point. */
    public Map<String, Map<String, Number>> toMap() {
        Map<String, Map<String, Number>> map = new LinkedHashMap<>();
        for (Figure figure : Figure.values()) {
            Map<String, Number> byLabel = new LinkedHashMap<>();
            of(figure)
                    .forEach((label, value) -> byLabel.put(
                            label,
                            value == Math.rint(value)
                                    ? (Number) value.longValue()
                                    : (Number) (Math.rint(value * 1e6) / 1e6)));
            map.put(figure.key(), byLabel);
        }
        return map;
    }

    /** Passes over any that a later release has added. */
    static Figures read(Tree tree) {
        Figures figures = new Figures();
        for (Figure figure : Figure.values()) {
            tree.get(figure.key())
                    .children()
                    .forEach((label, value) -> figures.add(figure, label, Double.parseDouble(value.text())));
        }
        return figures;
    }
}
