package dev.dewpoint.config;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the stored state was built for, and which changes to the config it survives. */
public final class StoredConfig {
    /** These do not describe the state. */
    private static final Set<String> FREE = Set.of("name", "publish", "condense.ratio", "condense.max_nodes");

    /** The keys under these may gain company. */
    private static final Set<String> GROWING = Set.of("nodes", "relations", "tables");

    private static final String CLASSES = "target.classes";

    private StoredConfig() {}

    /** What to keep, for a config that {@link #continuing} has given. */
    public static Map<String, Object> of(Config config) {
        Map<String, Object> settings = config.settings();
        settings.putAll(SchemaTree.write(config.schema()));
        return settings;
    }

    /** The config with its types, relations and classes at their stored positions. Refuses a change that is not safe. */
    public static Config continuing(Tree stored, Config config) {
        compare("", stored, Tree.parseJson(Tree.toJson(config.settings())));
        Schema before = SchemaTree.read(stored);
        List<String> tables = List.copyOf(stored.get("tables").children().keySet());
        if (before.classes().size() < config.classOrder().size()
                && config.tables().stream()
                        .anyMatch(table ->
                                tables.contains(table.name()) && table.topic() != null && table.label() != null)) {
            // The tuples that have the new class were read as unlabelled.
            throw refusal(CLASSES, "were fewer, and came from a table's topic,");
        }
        Tree now = new Tree("", SchemaTree.write(config.schema()));
        Map<String, Object> ordered = new HashMap<>(SchemaTree.write(config.schema()));
        for (String key : List.of("nodes", "relations")) {
            Map<String, @Nullable Object> merged = new LinkedHashMap<>();
            Stream.of(stored, now)
                    .forEach(
                            tree -> tree.get(key).children().forEach((name, child) -> merged.put(name, child.value())));
            ordered.put(key, merged);
        }
        return config.withTables(config.tables().stream()
                        .sorted(Comparator.comparingInt(
                                table -> tables.contains(table.name()) ? tables.indexOf(table.name()) : tables.size()))
                        .toList())
                .withSchema(SchemaTree.read(new Tree("", ordered))
                        .withClasses(Stream.concat(before.classes().stream(), config.classOrder().stream())
                                .distinct()
                                .toList()));
    }

    private static void compare(String key, Tree stored, Tree now) {
        if (FREE.contains(key) || key.matches("tables\\.[^.]*\\.file")) {
            return;
        }
        if (key.equals(CLASSES)) {
            Set<String> kept = Set.copyOf(SchemaTree.classes(now));
            for (String name : SchemaTree.classes(stored)) {
                if (!kept.contains(name)) {
                    throw refusal(key, "had " + Refusal.quote(name));
                }
            }
        } else if (stored.isMap() && now.isMap()) {
            // A change of method also changes which other keys there are, so it is named first.
            Set<String> names = new LinkedHashSet<>(key.equals("condense") ? List.of("method") : List.of());
            names.addAll(stored.children().keySet());
            names.addAll(GROWING.contains(key) ? Set.of() : now.children().keySet());
            names.forEach(name -> compare(key.isEmpty() ? name : key + "." + name, stored.get(name), now.get(name)));
        } else if (!Objects.equals(stored.value(), now.value())) {
            throw refusal(key, stored.isAbsent() ? "was not set" : "was " + Tree.toJson(stored.value()));
        }
    }

    static ConfigRefusal refusal(String key, String how) {
        return new ConfigRefusal(key + ": " + how + " when the stored state was built; change it back, or stop every "
                + "instance and run dewpoint reset, after which the state is rebuilt from the events");
    }
}
