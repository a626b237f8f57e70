package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.store.Durable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one shard's {@link Graph}, and an account of what has changed in it since the last round. */
public final class GraphStore implements Graph {
    private static final int MAX_WAITING_EDGES = 1 << 21;

    /** Fewer are merged sooner than a second thread would start. */
    private static final int PARALLEL_EDGES = 1 << 10;

    /** Beyond this share of the edges, the steps start over, so a list of the changes would only take room. */
    private static final double LISTED_SHARE = 0.25;

    private static final int ALWAYS_LISTED = 1 << 12;

    private final Schema schema;
    private final Peers peers;
    private final Space space;
    private final List<NodeStore> nodes;
    private final List<Edges> edges;
    private final List<Schema.Direction> directions;
    private final HeldOutLabels heldOut;

    /** Per type: slots that may have fallen out of use since the last release. */
    private final List<BitSet> loosened;

    private int waitingEdges;
    private long peakWeight;

    // The account of the round.
    private List<BitSet> rewired;
    private @Nullable List<List<PairChanges>> listedEdges;
    private long edgeChanges;
    private boolean restored;

    public interface SlotConsumer {
        void accept(int type, int slot);
    }

    public GraphStore(Schema schema, Peers peers, Space space) {
        this.schema = schema;
        this.peers = peers;
        this.space = space;
        nodes = IntStream.range(0, schema.types().size())
                .mapToObj(type -> new NodeStore(
                        schema.type(type),
                        type == schema.target() ? schema.classes().size() : 0,
                        peers,
                        space))
                .toList();
        edges = Stream.generate(() -> new Edges(space))
                .limit(schema.relations().size())
                .toList();
        heldOut = new HeldOutLabels(space);
        directions = schema.directions();
        loosened = perType(type -> new BitSet());
        rewired = perType(type -> new BitSet());
        listedEdges = emptyLists();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Peers peers() {
        return peers;
    }

    @Override
    public Space space() {
        return space;
    }

    @Override
    public NodeStore nodes(int type) {
        return nodes.get(type);
    }

    @Override
    public List<Schema.Direction> directions() {
        return directions;
    }

    @Override
    public Adjacency sources(Schema.Direction direction) {
        Edges ofRelation = edges(direction.relation());
        return direction.reversed() ? ofRelation.dstsBySource : ofRelation.sourcesByDst;
    }

    @Override
    public Adjacency destinations(Schema.Direction direction) {
        Edges ofRelation = edges(direction.relation());
        return direction.reversed() ? ofRelation.sourcesByDst : ofRelation.dstsBySource;
    }

    @Override
    public long degree(int type, int slot) {
        long degree = 0;
        for (Schema.Direction direction : directions) {
            degree += direction.to() == type ? sources(direction).size(slot) : 0;
        }
        return degree;
    }

    public Edges edges(int relation) {
        return edges.get(relation);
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

    /** Without {@code create}, it is -1 for an unknown id. */
    public int slot(int type, String id, boolean create) {
        if (create) {
            return nodes(type).intern(id);
        }
        int slot = nodes(type).find(id);
        if (slot >= 0) {
            loosen(type, slot);
        }
        return slot;
    }

    /** Notes that the slot may have fallen out of use. */
    public void loosen(int type, int slot) {
        loosened.get(type).set(slot);
    }

    /** {@code tag} is 0 for an edge without an id. The lists have it after the next {@link #settle}. */
    public void setEdge(int relation, long pair, long tag, boolean exists) {
        edges(relation).set(pair, tag, exists);
        if (++waitingEdges >= MAX_WAITING_EDGES / peers.count()) {
            settle();
        }
    }

    public void settle() {
        List<List<PairChanges>> made = waitingEdges < PARALLEL_EDGES
                ? edges.stream().map(Edges::flush).toList()
                : Parallel.map(edges.size(), relation -> edges(relation).flush());
        waitingEdges = 0;
        for (int relation = 0; relation < edges.size(); relation++) {
            for (PairChanges changes : made.get(relation)) {
                note(relation, changes);
            }
        }
        if (edgeChanges > Math.max(ALWAYS_LISTED, LISTED_SHARE * edgeCount())) {
            listedEdges = null;
        }
        peakWeight = Math.max(
                peakWeight,
                edgeCount()
                        + heldOut.count()
                        + nodes.stream().mapToLong(NodeStore::size).sum());
    }

    /** The round so far, for those who finish it. The next {@link #takeChange} has all of this too. */
    public GraphChange changeSoFar() {
        return new GraphChange(
                perType(type -> new SlotSet((BitSet) nodes(type).updated().clone())),
                perType(type -> new SlotSet((BitSet) rewired.get(type).clone())),
                null,
                edgeChanges,
                restored);
    }

    /** Closes the account of the round, and opens the next. */
    public GraphChange takeChange() {
        GraphChange change = new GraphChange(
                perType(type -> nodes(type).takeUpdated()),
                rewired.stream().map(SlotSet::new).toList(),
                listedEdges,
                edgeChanges,
                restored);
        rewired = perType(type -> new BitSet());
        listedEdges = emptyLists();
        edgeChanges = 0;
        restored = false;
        return change;
    }

    /** Whether {@link #releaseUnused} would change anything. */
    public boolean hasUnused() {
        for (int type = 0; type < typeCount(); type++) {
            for (int slot : Bits.toArray(loosened.get(type))) {
                loosened.get(type).set(slot, nodes(type).isInUse(slot) && isUnused(type, slot));
            }
        }
        return !loosened.stream().allMatch(BitSet::isEmpty);
    }

    /** Frees the slots that nothing names any more, telling {@code forget} first. */
    public void releaseUnused(SlotConsumer forget) {
        for (int type = 0; type < typeCount(); type++) {
            for (int slot : Bits.drain(loosened.get(type))) {
                if (nodes(type).isInUse(slot) && isUnused(type, slot)) {
                    forget.accept(type, slot);
                    nodes(type).release(slot);
                }
            }
        }
    }

    /** Fills an empty graph that has no peers, and will take no events, from a file. */
    public void load(WholeGraph graph) {
        Parallel.each(directions.size(), index -> {
            Schema.Direction direction = directions.get(index);
            WholeGraph.Edges pairs = graph.edges().get(direction.relation());
            int count = graph.features().get(direction.to()).count();
            if (direction.reversed()) {
                edges(direction.relation()).dstsBySource.scatter(pairs.src(), pairs.dst(), count);
            } else {
                edges(direction.relation()).sourcesByDst.scatter(pairs.dst(), pairs.src(), count);
            }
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
        restored = true;
        listedEdges = null;
    }

    /** Fills an empty graph with the nodes and edges of {@code other}. Returns, per type, each slot's new one or -1. */
    public List<int[]> copy(GraphStore other) {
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

    public void addDurables(Map<String, Durable> durables) {
        durables.put("held-out-labels", heldOut);
        nodes.forEach(ofType -> durables.put("nodes/" + ofType.type().name(), ofType));
        for (int relation = 0; relation < edges.size(); relation++) {
            String name = schema.relations().get(relation).name();
            durables.put("edges/" + name, edges(relation).sourcesByDst);
            durables.put("edge-ids/" + name, edges(relation).named);
        }
    }

    /** Derives the rest once all has been read. With {@code asNew}, the next round sees every node as updated. */
    public void restored(boolean asNew) {
        Parallel.each(edges.size(), relation -> {
            int sources = nodes(schema.relations().get(relation).from()).size();
            edges(relation).dstsBySource.transpose(edges(relation).sourcesByDst, sources);
        });
        nodes.forEach(ofType -> ofType.updated().and(asNew ? ofType.present() : new BitSet()));
        restored = true;
    }

    long edgeCount() {
        return edges.stream().mapToLong(Edges::count).sum();
    }

    private void note(int relation, PairChanges changes) {
        Schema.Relation ends = schema.relations().get(relation);
        BitSet sources = rewired.get(ends.from());
        BitSet destinations = rewired.get(ends.to());
        for (int at = 0; at < changes.size(); at++) {
            destinations.set(changes.first(at));
            sources.set(changes.second(at));
            if (!changes.isIncrement(at)) {
                loosen(ends.to(), changes.first(at));
                loosen(ends.from(), changes.second(at));
            }
        }
        edgeChanges += changes.size();
        if (listedEdges != null && changes.size() > 0) {
            listedEdges.get(relation).add(changes);
        }
    }

    private boolean isUnused(int type, int slot) {
        return !nodes(type).isPresent(slot) && !nodes(type).trains(slot) && degree(type, slot) == 0;
    }

    private List<List<PairChanges>> emptyLists() {
        return Stream.<List<PairChanges>>generate(ArrayList::new)
                .limit(schema.relations().size())
                .toList();
    }
}
