package dev.dewpoint.config;

import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Tree;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The part of a config that all instances of a service must share, as it is stored. The first release stored only
 * {@code settings}, so the others may be empty.
 *
 * @param settings as {@link StoredConfig#of} gives them, after a trip through JSON
 * @param encoder the fingerprint of the encoder's file, if there is one
 */
public record Terms(@Nullable Object settings, List<String> classOrder, String encoder) {
    public static final Terms NONE = new Terms(null, List.of(), "");

    public static Terms of(Config config) {
        return new Terms(
                Tree.parseJson(Tree.toJson(StoredConfig.of(config))).value(),
                config.classOrder(),
                config.condense().method().encoder().fingerprint());
    }

    public Tree tree() {
        return new Tree("", settings);
    }

    /** Equal for equal terms, in whatever order their keys were written. */
    public String digest() {
        return Long.toHexString(IdentityCode.tag(Tree.toJson(List.of(sorted(tree()), classOrder, encoder))));
    }

    /** What {@code config} would be if it took the place of these. Refuses a change that is not safe. */
    public Config continuedBy(Config config) {
        Config continued = StoredConfig.continuing(tree(), config);
        if (!encoder.isEmpty() && !encoder.equals(of(config).encoder)) {
            throw StoredConfig.refusal("condense.encoder", "was a file with other contents");
        }
        return continued;
    }

    /** Takes what was not stored from a config that continues these. */
    public Terms completedBy(Config config) {
        Set<String> classes = Set.copyOf(SchemaTree.read(tree()).classes());
        return new Terms(
                settings,
                classOrder.isEmpty()
                        ? config.classOrder().stream().filter(classes::contains).toList()
                        : classOrder,
                encoder.isEmpty() ? of(config).encoder : encoder);
    }

    /** The config to run under. {@code own} gives what is an instance's own affair, and the loaded encoder. */
    public Config applyTo(Config own) {
        Config stored = ConfigSource.ofTree("the stored config", tree()).resolve();
        return new Config(
                        own.name(),
                        stored.schema(),
                        classOrder,
                        stored.tables(),
                        stored.condense(),
                        stored.partitions(),
                        stored.publish(),
                        own.stall(),
                        own.kafka())
                .withMethod(own.condense().method());
    }

    private static Object sorted(Tree tree) {
        if (tree.isMap()) {
            Map<String, Object> sorted = new TreeMap<>();
            tree.children().forEach((name, child) -> sorted.put(name, sorted(child)));
            return sorted;
        }
        return tree.value() instanceof List
                ? tree.list().stream().map(Terms::sorted).toList()
                : String.valueOf(tree.value());
    }
}
