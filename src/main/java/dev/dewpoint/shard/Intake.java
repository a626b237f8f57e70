package dev.dewpoint.shard;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.IdentityCode;
import dev.dewpoint.graph.Packed;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.Split;
import dev.dewpoint.store.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies batches of events to a shard's graph. On the way, rows of tables become nodes, edges and labels, and what has
 * a time to live is given its deadline. Both shards of an edge expire it by themselves, as they share the watermark.
 */
public final class Intake {
    private static final int EVENTS_PER_MESSAGE = 4096;

    private final LocalGraph graph;
    private final Schema schema;
    private final Consumer<Event.Label> labels;
    private final Ledgers ledgers;
    private final List<String> tableNames;
    private final List<Deadlines> nodeDeadlines;
    private final List<Deadlines> edgeDeadlines;
    private final Watermark watermark;

    // What rows have given in this round, on its way to the owners.
    private final EventBatch derived;
    private int derivedCount;
    private Mail outbox;

    /** {@code labels} also gets those of validation and test nodes, which the graph does not keep. */
    public Intake(LocalGraph graph, Config config, Consumer<Event.Label> labels) {
        this.graph = graph;
        this.labels = labels;
        schema = graph.schema();
        ledgers = new Ledgers(config);
        tableNames = config.tables().stream().map(table -> table.name()).toList();
        nodeDeadlines = graph.perType(type -> new Deadlines());
        edgeDeadlines =
                Stream.generate(Deadlines::new).limit(schema.relations().size()).toList();
        watermark = new Watermark(schema.shortestTtlMillis());
        derived = new EventBatch(schema, graph.peers().count());
        outbox = new Mail(graph.peers());
    }

    /** Takes one batch of {@link EventBatch}. */
    public void apply(byte[] batch) {
        EventBatch.read(batch, watermark.times(), this::apply);
    }

    /** Ends the round's input. All shards must call it. With {@code until}, time has come that far and no further. */
    public void finish(@Nullable Long until) {
        for (int stage = 0; stage < Ledgers.STAGES && graph.peers().count() > 1 && !tableNames.isEmpty(); stage++) {
            post();
            Mail sent = outbox;
            outbox = new Mail(graph.peers());
            sent.deliver((sender, in) -> apply(in.bytes()));
        }
        if (schema.shortestTtlMillis() > 0) {
            watermark.advance();
            expire(until == null ? watermark.millis() : until);
        }
        graph.settle();
    }

    /** Null until there is one. */
    public @Nullable Long watermark() {
        return watermark.millis() == Watermark.NONE ? null : watermark.millis();
    }

    public void addTables(Map<String, Table> tables) {
        tables.put("watermark", watermark);
        ledgers.addTables(tables);
        for (int type = 0; type < nodeDeadlines.size(); type++) {
            if (schema.type(type).ttlMillis() > 0) {
                tables.put("node-deadlines/" + schema.type(type).name(), nodeDeadlines.get(type));
            }
        }
        for (int relation = 0; relation < edgeDeadlines.size(); relation++) {
            if (schema.relations().get(relation).ttlMillis() > 0) {
                tables.put("edge-deadlines/" + schema.relations().get(relation).name(), edgeDeadlines.get(relation));
            }
        }
    }

    /** The watermark at which what this event upserts is gone. */
    static long deadline(Schema schema, Event event) {
        if (!(event instanceof Event.Timed timed) || event.delete()) {
            return Deadlines.NEVER;
        }
        long ttl = timed.event() instanceof Event.Node node
                ? schema.type(node.type()).ttlMillis()
                : timed.event() instanceof Event.Edge edge
                        ? schema.relations().get(edge.relation()).ttlMillis()
                        : 0;
        return ttl == 0 ? Deadlines.NEVER : timed.millis() + ttl;
    }

    private void apply(Event event) {
        Event plain = event.untimed();
        if (plain instanceof Event.Edge edge) {
            long tag = edge.id().isEmpty() ? 0 : IdentityCode.tag(edge.id());
            long pair = graph.setEdge(edge.relation(), edge.src(), edge.dst(), tag, !edge.delete());
            edgeDeadlines.get(edge.relation()).set(pair, tag, deadline(schema, event));
        } else if (plain instanceof Event.Node node) {
            int slot = graph.setNode(node.type(), node.id(), node.features(), !node.delete());
            nodeDeadlines.get(node.type()).set(slot, 0, deadline(schema, event));
        } else if (plain instanceof Event.Label label) {
            labels.accept(label);
            // Any other label only ends a training one.
            graph.setLabel(label.id(), label.classes(), !label.delete() && label.split() == Split.TRAIN);
        } else {
            ledgers.apply(plain, this::derive);
        }
    }

    private void derive(Event event) {
        if (graph.peers().count() == 1) {
            apply(event);
            return;
        }
        derived.route(event);
        if (++derivedCount == EVENTS_PER_MESSAGE) {
            post();
        }
    }

    private void post() {
        List<byte[]> batches = derived.take();
        IntStream.range(0, batches.size()).forEach(shard -> outbox.to(shard).bytes(batches.get(shard)));
        derivedCount = 0;
    }

    private void expire(long millis) {
        for (int stage = 0; stage < Ledgers.STAGES; stage++) {
            for (String table : tableNames) {
                ledgers.expire(stage, table, millis, this::derive);
            }
        }
        IntStream.range(0, nodeDeadlines.size())
                .forEach(type -> nodeDeadlines
                        .get(type)
                        .expire(
                                millis,
                                key -> graph.setNode(
                                        type, graph.nodes(type).id((int) key.pair()), Packed.EMPTY, false)));
        IntStream.range(0, edgeDeadlines.size())
                .forEach(relation -> edgeDeadlines
                        .get(relation)
                        .expire(millis, key -> graph.edges(relation).set(key.pair(), key.tag(), false)));
    }
}
