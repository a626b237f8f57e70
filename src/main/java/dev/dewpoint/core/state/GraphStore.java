package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.store.Durable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One shard's part of the node, edge and label tables, and what changed in them during the current round. */
public final class GraphStore {
    private static final int MAX_WAITING_EDGES = 1 << 21;

    /** Fewer are merged sooner than a second thread would start. */
    private static final int PARALLEL_EDGES = 1 << 10;

    private final Schema schema;
    private final Peers peers;

    private final List<NodeStore> nodes;
    private final List<Edges> edges;
    private final List<Schema.Direction> directions;

    /** Per type: nodes that gained or lost an edge in this round. */
    private final List<BitSet> rewired;

    /** Per type: slots that may have fallen out of use since the last release. */
    private final List<BitSet> loosened;

    private final HeldOutLabels heldOut = new HeldOutLabels();
    private int waitingEdges;
    private long peakWeight;
    private boolean loaded;

    public interface SlotConsumer {
        void accept(int type, int slot);
    }

    public GraphStore(Schema schema, Peers peers) {
        this.schema = schema;
        this.peers = peers;
        nodes = schema.types().stream()
                .map(type -> new NodeStore(type, schema.classes().size(), peers))
                .toList();
        edges = Stream.generate(Edges::new).limit(schema.relations().size()).toList();
        directions = schema.directions();
        rewired = perType(type -> new BitSet());
        loosened = perType(type -> new BitSet());
    }

    public Schema schema() {
        return schema;
    }

    public Peers peers() {
        return peers;
    }

    public int typeCount() {
        return nodes.size();
    }

    public <T> List<T> perType(IntFunction<T> factory) {
        return IntStream.range(0, typeCount()).mapToObj(factory).toList();
    }

    public NodeStore nodes(int type) {
        return nodes.get(type);
    }

    public HeldOutLabels heldOut() {
        return heldOut;
    }

    /** About how many nodes, edges and labels it holds. */
    public long weight() {
        long weight = edgeCount() + heldOut.count();
        for (int type = 0; type < typeCount(); type++) {
            weight += nodes(type).slotsInUse();
            for (int slot : Bits.toArray(loosened.get(type))) {
                weight -= isUnused(type, slot) ? 1 : 0;
            }
        }
        return weight;
    }

    /** The most that it has made room for. */
    public long peakWeight() {
        return peakWeight;
    }

    public Edges edges(int relation) {
        return edges.get(relation);
    }

    /** Every relation, both ways. */
    public List<Schema.Direction> directions() {
        return directions;
    }

    /** Per node at which {@code direction} ends, the nodes that it comes from. */
    public SortedLists sources(Schema.Direction direction) {
        Edges table = edges(direction.relation());
        return direction.reversed() ? table.dstsBySource : table.sourcesByDst;
    }

    /** Per node at which {@code direction} starts, the nodes that it leads to. */
    public SortedLists destinations(Schema.Direction direction) {
        Edges table = edges(direction.relation());
        return direction.reversed() ? table.sourcesByDst : table.dstsBySource;
    }

    public long degree(int type, int slot) {
        long degree = 0;
        for (Schema.Direction direction : directions) {
            degree += direction.to() == type ? sources(direction).size(slot) : 0;
        }
        return degree;
    }

    public long edgeCount() {
        return edges.stream().mapToLong(Edges::count).sum();
    }

    /** How many edges came or went in this round. */
    public long edgeChanges() {
        return edges.stream()
                .flatMap(table -> table.changes().stream())
                .mapToLong(PairChanges::size)
                .sum();
    }

    /** Whether this is the first round after a load or a restore, whose edges are not among the changes. */
    public boolean isLoaded() {
        return loaded;
    }

    /** The nodes that gained or lost an edge in this round. Not to be changed. */
    public BitSet rewired(int type) {
        return rewired.get(type);
    }

    /** Finishes applying the events so far. */
    void settle() {
        List<List<PairChanges>> made = waitingEdges < PARALLEL_EDGES
                ? edges.stream().map(Edges::flush).toList()
                : Parallel.map(edges.size(), relation -> edges(relation).flush());
        waitingEdges = 0;
        for (int relation = 0; relation < edges.size(); relation++) {
            BitSet sources = rewired(schema.relations().get(relation).from());
            BitSet destinations = rewired(schema.relations().get(relation).to());
            for (PairChanges changes : made.get(relation)) {
                for (int at = 0; at < changes.size(); at++) {
                    destinations.set(changes.row(at));
                    sources.set(changes.column(at));
                }
            }
        }
        peakWeight = Math.max(
                peakWeight,
                edgeCount()
                        + heldOut.count()
                        + nodes.stream().mapToLong(NodeStore::size).sum());
    }

    /** Fills an empty graph that has no peers, and will take no events, from a file. */
    public void load(WholeGraph graph) {
        Parallel.each(edges.size(), index -> {
            Schema.Relation relation = schema.relations().get(index);
            edges(index)
                    .load(
                            graph.edges().get(index),
                            graph.features().get(relation.from()).count(),
                            graph.features().get(relation.to()).count());
        });
        for (int type = 0; type < typeCount(); type++) {
            BitSet existing = new BitSet();
            existing.set(0, graph.features().get(type).count());
            for (int slot = 0; slot < existing.length() && schema.type(type).implicit(); slot++) {
                existing.set(slot, degree(type, slot) > 0);
            }
            nodes(type).load(graph.features().get(type), existing);
        }
        for (int slot = 0; slot < graph.splits().length; slot++) {
            if (graph.splits()[slot] == Split.TRAIN) {
                nodes(schema.target()).setLabel(slot, graph.classes()[slot]);
            }
        }
        loaded = true;
    }

    /** Fills an empty graph with the nodes and edges of {@code other}. Returns, per type, each slot's new one or -1. */
    List<int[]> copy(GraphStore other) {
        List<int[]> slots = perType(type -> IntStream.range(0, other.nodes(type).size())
                .map(slot -> other.isUnused(type, slot) ? -1 : nodes(type).copy(other.nodes(type), slot))
                .toArray());
        Runs sources = new Runs();
        for (int relation = 0; relation < edges.size(); relation++) {
            int[] srcSlots = slots.get(schema.relations().get(relation).from());
            int[] dstSlots = slots.get(schema.relations().get(relation).to());
            for (int dst = 0; dst < dstSlots.length; dst++) {
                other.edges(relation).sourcesByDst.runs(dst, sources);
                for (int run = 0; run < sources.size(); run++) {
                    int src = sources.column(run);
                    for (long tag : other.edges(relation).tagsOf(Edges.pair(src, dst))) {
                        setEdge(relation, Edges.pair(srcSlots[src], dstSlots[dst]), tag, true);
                    }
                }
            }
        }
        settle();
        return slots;
    }

    public void addDurables(Map<String, Durable> tables) {
        tables.put("held-out-labels", heldOut);
        nodes.forEach(table -> tables.put("nodes/" + table.type().name(), table));
        for (int relation = 0; relation < edges.size(); relation++) {
            String name = schema.relations().get(relation).name();
            tables.put("edges/" + name, edges(relation).sourcesByDst);
            tables.put("edge-ids/" + name, edges(relation).named);
        }
    }

    /** Derives the rest once the tables have been read. With {@code asNew}, the next round sees every node as updated. */
    public void restored(boolean asNew) {
        Parallel.each(edges.size(), relation -> {
            int sources = nodes(schema.relations().get(relation).from()).size();
            edges(relation).dstsBySource.transpose(edges(relation).sourcesByDst, sources);
        });
        nodes.forEach(table -> table.updated().and(asNew ? table.present() : new BitSet()));
        loaded = true;
    }

    public void endRound() {
        for (int type = 0; type < typeCount(); type++) {
            // A round that only adds has many of these, and none to check.
            rewired(type).andNot(nodes(type).present());
            loosened.get(type).or(rewired(type));
            rewired(type).clear();
            nodes(type).updated().clear();
        }
        edges.forEach(table -> table.changes().clear());
        loaded = false;
    }

    /** Frees the slots that no table names any more, telling {@code forget} first. */
    void releaseUnused(SlotConsumer forget) {
        for (int type = 0; type < typeCount(); type++) {
            NodeStore table = nodes(type);
            for (int slot : Bits.drain(loosened.get(type))) {
                if (isUnused(type, slot)) {
                    forget.accept(type, slot);
                    table.release(slot);
                }
            }
        }
    }

    /** {@code tag} is 0 for an edge without an id. */
    void setEdge(int relation, long pair, long tag, boolean exists) {
        edges(relation).set(pair, tag, exists);
        if (++waitingEdges >= MAX_WAITING_EDGES) {
            settle();
        }
    }

    /** Notes that the slot may have fallen out of use. */
    void loosen(int type, int slot) {
        loosened.get(type).set(slot);
    }

    /** Without {@code create}, it is -1 for an unknown id. */
    int slot(int type, String id, boolean create) {
        if (create) {
            return nodes(type).intern(id);
        }
        int slot = nodes(type).find(id);
        if (slot >= 0) {
            loosen(type, slot);
        }
        return slot;
    }

    private boolean isUnused(int type, int slot) {
        return !nodes(type).present().get(slot) && nodes(type).label(slot) == null && degree(type, slot) == 0;
    }
}
