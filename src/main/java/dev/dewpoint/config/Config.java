package dev.dewpoint.config;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.SchemaTree;
import java.time.Duration;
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

    public Config withSchema(Schema other) {
        return new Config(name, other, classOrder, condense, partitions, publish, stall, kafka);
    }

    public Config withCondense(Condense other) {
        return new Config(name, schema, classOrder, other, partitions, publish, stall, kafka);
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
