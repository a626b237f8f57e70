package dev.dewpoint.config;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A checked config. {@code kafka} may hold secrets, so it stays out of {@link #settings} and {@link #toString}.
 *
 * @param schema in the service, it has the order of the stored state, where whatever was added later comes last
 * @param classOrder the classes as the user listed them, which is their order in a snapshot
 * @param stall how long work may wait without progress before the service counts as stuck
 */
public record Config(
        String name,
        Schema schema,
        List<String> classOrder,
        List<TableSpec> tables,
        Condense condense,
        int partitions,
        Publish publish,
        Duration stall,
        Map<String, String> kafka) {

    /** A node records in one long which shards mirror it. */
    public static final int MAX_PARTITIONS = Long.SIZE;

    public record Condense(double ratio, Method method, long seed, long maxNodes) {
        public static final long UNCAPPED = Long.MAX_VALUE;
    }

    public record Publish(Duration interval, boolean members) {}

    /** Per class of the schema, its column in a graph file. */
    public int[] classColumns() {
        Map<String, Integer> positions = new HashMap<>();
        classOrder.forEach(listed -> positions.put(listed, positions.size()));
        return schema.classes().stream()
                .mapToInt(stored -> requireNonNull(positions.get(stored)))
                .toArray();
    }

    public Config withSchema(Schema other) {
        return new Config(name, other, classOrder, tables, condense, partitions, publish, stall, kafka);
    }

    public Config withTables(List<TableSpec> others) {
        return new Config(name, schema, classOrder, others, condense, partitions, publish, stall, kafka);
    }

    /** Rises with every change to the schema that stored state survives, as those only add. */
    public int revision() {
        return schema.types().size()
                + schema.relations().size()
                + schema.classes().size()
                + tables.size();
    }

    public Config withCondense(Condense other) {
        return new Config(name, schema, classOrder, tables, other, partitions, publish, stall, kafka);
    }

    public Config withMethod(Method method) {
        return withCondense(new Condense(condense.ratio(), method, condense.seed(), condense.maxNodes()));
    }

    /** What a snapshot records of how it was made. */
    public Map<String, Object> settings() {
        Map<String, Object> method = new TreeMap<>(Map.of("ratio", condense.ratio(), "seed", condense.seed()));
        method.putAll(condense.method().settings());
        if (condense.maxNodes() != Condense.UNCAPPED) {
            method.put("max_nodes", condense.maxNodes());
        }
        Map<String, Object> settings = SchemaTree.write(schema.withClasses(classOrder));
        settings.put("name", name);
        Map<String, Object> written = new LinkedHashMap<>();
        tables.forEach(table -> written.put(table.name(), table.written()));
        settings.put("tables", written);
        settings.put("condense", method);
        settings.put("partitions", partitions);
        settings.put(
                "publish",
                new TreeMap<>(Map.of("interval", publish.interval().toMillis() + "ms", "members", publish.members())));
        return settings;
    }

    @Override
    public String toString() {
        return settings().toString();
    }
}
