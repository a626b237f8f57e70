package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Numbers;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts together a whole graph whose parts come from the files of a data set. */
final class DataSetBuilder {
    /** As pandas reads them, which the data sets' own loaders use. */
    private static final Set<String> MISSING = Set.of("nan", "na", "n/a", "#n/a", "<na>", "null", "none");

    private final List<Schema.NodeType> types = new ArrayList<>();
    private final List<FeatureRows> features = new ArrayList<>();
    private final List<Schema.Relation> relations = new ArrayList<>();
    private final List<WholeGraph.Edges> edges = new ArrayList<>();

    /** {@code rows} is empty where the type has no features. */
    void addType(String name, int count, List<float[]> rows, int width) {
        if (typeNames().contains(name)) {
            throw new Refusal("the node type " + Refusal.quote(name) + " is listed twice");
        }
        types.add(new Schema.NodeType(
                SchemaTree.checked(name, new Tree("node type", name)), rows.isEmpty() ? 0 : width, false));
        features.add(rows.isEmpty() || width == 0 ? FeatureRows.featureless(count) : FeatureRows.of(rows));
    }

    int count(String type) {
        return features.get(index(type)).count();
    }

    /** A pair has the source's row in its upper half. A name that is taken gains those of the two types. */
    void addRelation(String from, String name, String to, LongArrayList pairs) {
        boolean taken = name.startsWith(Schema.REVERSE_PREFIX)
                || relations.stream().anyMatch(other -> other.name().equals(name));
        relations.add(new Schema.Relation(
                SchemaTree.checked(taken ? from + "_" + name + "_" + to : name, new Tree("relation", name)),
                index(from),
                index(to),
                true));
        edges.add(new WholeGraph.Edges(
                pairs.longStream().mapToInt(pair -> (int) (pair >> 32)).toArray(),
                pairs.longStream().mapToInt(pair -> (int) pair).toArray()));
    }

    /** A node's label is a class number, a row of zeros and ones, or else empty, negative or NaN. */
    WholeGraph build(String target, List<float[]> labels, @Nullable Split[] splits) {
        boolean multilabel = labels.stream().anyMatch(label -> label.length > 1);
        int[][] classes = new int[labels.size()][0];
        int count = 1;
        for (int node = 0; node < classes.length; node++) {
            float[] label = labels.get(node);
            if (label.length == 0 || !(label[0] >= 0)) {
                splits[node] = null;
            } else if (multilabel
                    ? IntStream.range(0, label.length).anyMatch(at -> label[at] != 0 && label[at] != 1)
                    : label[0] != (int) label[0] || label[0] >= Schema.MAX_CLASSES) {
                throw new Refusal("the label of " + target + " " + node
                        + " is neither a class number nor a row of zeros and ones");
            } else {
                classes[node] = multilabel
                        ? IntStream.range(0, label.length)
                                .filter(at -> label[at] == 1)
                                .toArray()
                        : new int[] {(int) label[0]};
                count = Math.max(count, multilabel ? label.length : classes[node][0] + 1);
            }
        }
        List<String> names =
                IntStream.range(0, count).mapToObj(Integer::toString).toList();
        return new WholeGraph(
                new Schema(List.copyOf(types), List.copyOf(relations), index(target), names, multilabel),
                features,
                edges,
                classes,
                splits);
    }

    /** NaN for a blank. */
    static float[] numbers(List<String> texts) {
        float[] values = new float[texts.size()];
        for (int at = 0; at < values.length; at++) {
            String text = texts.get(at).strip();
            values[at] = isMissing(text) ? Float.NaN : (float) Numbers.parse(text, '.');
        }
        return values;
    }

    private static boolean isMissing(String text) {
        return text.isEmpty()
                || (!Character.isDigit(text.charAt(text.length() - 1))
                        && MISSING.contains(text.toLowerCase(Locale.ROOT)));
    }

    /** As a {@link Packed} row, which must be as wide as the first that set {@code width}. */
    static float[] features(List<String> texts, AtomicInteger width) {
        float[] values = numbers(texts);
        if (!width.compareAndSet(-1, values.length) && width.get() != values.length) {
            throw new Refusal("has " + values.length + " features, where another node of its type has " + width.get());
        }
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw new Refusal("has a feature that is blank or not finite");
            }
        }
        return Packed.of(values, 0, values.length);
    }

    private List<String> typeNames() {
        return types.stream().map(Schema.NodeType::name).toList();
    }

    private int index(String type) {
        return SchemaTree.typeIndex(new Tree("", type), typeNames());
    }
}
