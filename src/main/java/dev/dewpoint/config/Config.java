package dev.dewpoint.config;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.SchemaTree;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** A checked config. {@code kafka} may hold secrets, so it stays out of {@link #settings} and {@link #toString}. */
public record Config(
        String name, Schema schema, Condense condense, int partitions, Publish publish, Map<String, String> kafka) {
    /** A node records in one long which shards mirror it. */
    public static final int MAX_PARTITIONS = Long.SIZE;

    public record Condense(double ratio, Method method, long seed, long maxNodes) {
        public static final long UNCAPPED = Long.MAX_VALUE;
    }

    public record Publish(Duration interval, boolean members) {}

    public Config withMethod(Method method) {
        return new Config(
                name,
                schema,
                new Condense(condense.ratio(), method, condense.seed(), condense.maxNodes()),
                partitions,
                publish,
                kafka);
    }

    /** What a snapshot records of how it was made. */
    public Map<String, Object> settings() {
        Map<String, Object> method = new TreeMap<>(Map.of("ratio", condense.ratio(), "seed", condense.seed()));
        method.putAll(condense.method().settings());
        if (condense.maxNodes() != Condense.UNCAPPED) {
            method.put("max_nodes", condense.maxNodes());
        }
        Map<String, Object> settings = SchemaTree.write(schema);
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
