package dev.dewpoint.snapshot;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.config.TablesTree;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.SchemaTree;
import dev.dewpoint.io.Tree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot says of itself.
 *
 * @param lineage changes with every reset of a service; empty where there is none
 * @param rejected the events rejected so far
 * @param offsets per input topic and partition, the offset after the last event that it covers
 * @param nodes per type, the nodes of the whole graph
 * @param watermark the event time by which nodes and edges have expired, in epoch milliseconds; null where there is none
 */
public record Header(
        String version,
        Map<String, Object> settings,
        String lineage,
        long epoch,
        long rejected,
        Offsets offsets,
        Map<String, Long> nodes,
        @Nullable Long watermark) {
    public static final int FORMAT = 1;

    public Schema schema() {
        return SchemaTree.read(new Tree("settings", settings));
    }

    public Tree setting(String key) {
        return new Tree("settings", settings).get(key);
    }

    public Map<String, Object> toMap() {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("format", FORMAT);
        map.put("version", version);
        map.put("lineage", lineage);
        map.put("epoch", epoch);
        map.put("rejected", rejected);
        map.put("offsets", offsets.toMap());
        map.put("nodes", nodes);
        map.put("settings", settings);
        if (watermark != null) {
            map.put("watermark", watermark);
        }
        map.put("feature_names", TablesTree.featureNames(TablesTree.read(setting("tables"))));
        return map;
    }

    /** Refuses what a later release wrote in a form that this one does not know. */
    public static void checkFormat(Tree format) {
        if (format.count() != FORMAT) {
            throw format.refusal("is " + format.count() + ", and this version of Dewpoint reads " + FORMAT);
        }
    }

    public static Header read(Tree tree) {
        checkFormat(tree.get("format"));
        return new Header(
                tree.get("version").text(),
                values(tree.get("settings"), setting -> requireNonNull(setting.value())),
                tree.get("lineage").or("").text(),
                tree.get("epoch").count(),
                tree.get("rejected").count(),
                Offsets.read(tree.get("offsets")),
                values(tree.get("nodes"), Tree::count),
                tree.get("watermark").isAbsent() ? null : tree.get("watermark").whole(Long.MIN_VALUE, Long.MAX_VALUE));
    }

    private static <T> Map<String, T> values(Tree tree, Function<Tree, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        tree.children().forEach((name, child) -> values.put(name, reader.apply(child)));
        return values;
    }
}
