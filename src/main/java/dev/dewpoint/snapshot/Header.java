package dev.dewpoint.snapshot;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.TablesTree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot says of itself.
 *
 * @param lineage changes with every reset of a service; empty where there is none
 * @param nodes per type, the nodes of the whole graph
 */
public record Header(
        String version,
        Map<String, Object> settings,
        String lineage,
        long epoch,
        Reading reading,
        Map<String, Long> nodes) {
    public static final int FORMAT = 1;

    public long rejected() {
        return reading.rejected();
    }

    public Offsets offsets() {
        return reading.offsets();
    }

    public @Nullable Long watermark() {
        return reading.watermark();
    }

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
        reading.addTo(map);
        map.put("nodes", nodes);
        map.put("settings", settings);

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
                Reading.read(tree),
                values(tree.get("nodes"), Tree::count));
    }

    private static <T> Map<String, T> values(Tree tree, Function<Tree, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        tree.children().forEach((name, child) -> values.put(name, reader.apply(child)));
        return values;
    }
}
