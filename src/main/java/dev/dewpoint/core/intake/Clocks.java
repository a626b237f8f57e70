package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.store.Durable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Clock} for each source of windowed nodes and edges: the events of a type or a relation that has a ttl, and the
 * tuples of a table that feeds one. They are the same on every shard.
 */
final class Clocks {
    private static final int LABELS = 0;

    private final Config config;
    private final List<Clock> all = new ArrayList<>();
    private final Map<Integer, Clock> bySource = new HashMap<>();
    private final Map<Integer, Clock> byTable = new HashMap<>();
    private final SharedWatermark ofFormat1 = new SharedWatermark();

    Clocks(Config config) {
        this.config = config;
        Schema schema = config.schema();
        for (int type = 0; type < schema.types().size(); type++) {
            add(
                    bySource,
                    2 * type + 1,
                    "nodes/" + schema.type(type).name(),
                    schema.type(type).ttlMillis());
        }
        for (int index = 0; index < schema.relations().size(); index++) {
            Schema.Relation relation = schema.relations().get(index);
            add(bySource, 2 * index + 2, "relations/" + relation.name(), relation.ttlMillis());
        }
        for (int index = 0; index < config.tables().size(); index++) {
            TableSpec table = config.tables().get(index);
            long shortest = LongStream.concat(
                            schema.types().stream()
                                    .filter(type -> feeds(table, type))
                                    .mapToLong(Schema.NodeType::ttlMillis),
                            schema.relations().stream()
                                    .filter(relation -> feeds(table, relation))
                                    .mapToLong(Schema.Relation::ttlMillis))
                    .filter(ttl -> ttl > 0)
                    .min()
                    .orElse(0);
            add(byTable, index, "tables/" + table.name(), shortest);
        }
    }

    /** A number for the type or relation of an event. */
    static int sourceOf(Event event) {
        return event instanceof Event.Node node
                ? 2 * node.type() + 1
                : event instanceof Event.Edge edge ? 2 * edge.relation() + 2 : LABELS;
    }

    @Nullable
    Clock ofSource(int source) {
        return bySource.get(source);
    }

    @Nullable
    Clock ofTable(int table) {
        return byTable.get(table);
    }

    /** Those of a type's sources, its events first; none without a ttl. */
    List<Clock> ofType(int type) {
        return sources(2 * type + 1, table -> feeds(table, config.schema().type(type)));
    }

    List<Clock> ofRelation(int relation) {
        return sources(
                2 * relation + 2,
                table -> feeds(table, config.schema().relations().get(relation)));
    }

    /** For a time from a batch of format 1, which does not name its source. */
    void tickAll(long millis, Consumer<Clock> moved) {
        for (Clock clock : all) {
            clock.inheritTick(millis);
            moved.accept(clock);
        }
    }

    Map<String, Long> watermarks() {
        Map<String, Long> watermarks = new TreeMap<>();
        all.stream()
                .filter(clock -> clock.millis() != Clock.NONE)
                .forEach(clock -> watermarks.put(clock.name(), clock.millis()));
        return watermarks;
    }

    void addDurables(Map<String, Durable> durables) {
        durables.put("watermark", ofFormat1);
        all.forEach(clock -> durables.put("clock/" + clock.name(), clock));
    }

    /** Starts every clock at the one watermark that format 1 stored, and returns whether there was such a one. */
    boolean adoptFormat1() {
        if (ofFormat1.millis != Clock.NONE) {
            all.forEach(clock -> clock.inherit(ofFormat1.millis, ofFormat1.events));
        }
        return ofFormat1.millis != Clock.NONE;
    }

    private List<Clock> sources(int source, Predicate<TableSpec> feeding) {
        Clock ofEvents = bySource.get(source);
        return ofEvents == null
                ? List.of()
                : all.stream()
                        .filter(clock -> clock.equals(ofEvents)
                                || (clock.table() != Step.DIRECT
                                        && feeding.test(config.tables().get(clock.table()))))
                        .toList();
    }

    private void add(Map<Integer, Clock> map, int key, String name, long ttlMillis) {
        if (ttlMillis > 0) {
            Clock clock = new Clock(name, name.startsWith("tables/") ? key : Step.DIRECT, ttlMillis);
            map.put(key, clock);
            all.add(clock);
        }
    }

    private static boolean feeds(TableSpec table, Schema.NodeType type) {
        return table.node() != null && table.node().type().equals(type.name());
    }

    private static boolean feeds(TableSpec table, Schema.Relation relation) {
        return table.edges().stream().anyMatch(edge -> edge.relation().equals(relation.name()));
    }

    /** Is read once, and then stored empty. */
    private static final class SharedWatermark extends Durable {
        long millis = Clock.NONE;
        long events;

        @Override
        protected int keyCount() {
            return 0;
        }

        @Override
        protected long liveBytes() {
            return 0;
        }

        @Override
        protected void writeEntry(int key, ByteWriter out) {}

        @Override
        protected void readEntry(int key, ByteReader in) {
            millis = in.signed();
            events = in.unsigned();
            for (int left = in.index(); left > 0; left--) {
                in.signed();
            }
        }

        @Override
        protected void finishReading() {
            if (millis != Clock.NONE) {
                changedAll();
            }
        }
    }
}
