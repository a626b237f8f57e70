package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.state.Edges;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.SortedLists;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Knows which mirrors stand for nodes that exist. From that follow the implicit nodes, and the hidden edges: those that do
 * not count, because one of their nodes does not exist.
 */
public final class Presence {
    private final GraphStore graph;
    private final Mirrors mirrors;

    /** Per type: the mirrors of nodes that do not exist. */
    private final List<BitSet> absentMirrors;

    public Presence(GraphStore graph, Mirrors mirrors) {
        this.graph = graph;
        this.mirrors = mirrors;
        absentMirrors = graph.perType(type -> new BitSet());
    }

    /** Settles the implicit nodes, and learns which mirrors came or went in this round. All shards must call it. */
    public void follow() {
        List<BitSet> doubtful =
                graph.perType(type -> (BitSet) graph.rewired(type).clone());
        List<Schema.Direction> fromWindows = graph.directions().stream()
                .filter(direction -> isWindowed(direction.from())
                        && graph.schema().type(direction.to()).implicit())
                .toList();
        if (!fromWindows.isEmpty()) {
            List<BitSet> changed = share();
            for (Schema.Direction direction : fromWindows) {
                SortedLists lists = graph.destinations(direction);
                for (int slot : Bits.toArray(changed.get(direction.from()))) {
                    for (int at = lists.start(slot), end = at + lists.size(slot); at < end; at++) {
                        doubtful.get(direction.to()).set(lists.pool()[at]);
                    }
                }
                if (graph.isLoaded()) {
                    doubtful.get(direction.to()).or(graph.nodes(direction.to()).present());
                }
            }
        }
        for (int type = 0; type < graph.typeCount(); type++) {
            NodeStore nodes = graph.nodes(type);
            for (int slot : nodes.type().implicit() ? Bits.toArray(doubtful.get(type)) : new int[0]) {
                if (!nodes.isMirror(slot)
                        && isNamed(type, slot) != nodes.present().get(slot)) {
                    nodes.setFeatures(slot, nodes.present().get(slot) ? null : Packed.EMPTY);
                }
            }
        }
        share();
    }

    /** Of those whose destination this shard owns. It takes time in proportion to their number. */
    public long hiddenEdges(int relation) {
        Schema.Relation ends = graph.schema().relations().get(relation);
        Edges edges = graph.edges(relation);
        NodeStore destinations = graph.nodes(ends.to());
        long hidden = destinations.absent().stream()
                .mapToLong(edges.sourcesByDst::size)
                .sum();
        BitSet sources = (BitSet) absentMirrors.get(ends.from()).clone();
        sources.and(graph.nodes(ends.from()).mirrors());
        sources.or(graph.nodes(ends.from()).absent());
        SortedLists lists = edges.dstsBySource;
        for (int source : Bits.toArray(sources)) {
            for (int at = lists.start(source), end = at + lists.size(source); at < end; at++) {
                hidden += destinations.present().get(lists.pool()[at]) ? 1 : 0;
            }
        }
        return hidden;
    }

    /** Per relation, for a graph without peers. */
    public List<Dangling> dangling() {
        return IntStream.range(0, graph.schema().relations().size())
                .mapToObj(relation -> new Dangling(
                        graph.schema().relations().get(relation),
                        hiddenEdges(relation),
                        graph.edges(relation).count()))
                .toList();
    }

    /** How many of a relation's edges lack a node. */
    public record Dangling(Schema.Relation relation, long hidden, long all) {}

    /** Returns, per type, the nodes and mirrors that may have come or gone. */
    private List<BitSet> share() {
        List<BitSet> updated = graph.perType(type -> graph.nodes(type).updated());
        List<BitSet> changed = graph.perType(type -> (BitSet) updated.get(type).clone());
        mirrors.share(
                updated,
                (type, slot, out) -> out.flag(!graph.nodes(type).present().get(slot)),
                (type, slot, in) -> {
                    absentMirrors.get(type).set(slot, in.flag());
                    changed.get(type).set(slot);
                });
        return changed;
    }

    /** An edge of a windowed node that is absent may be a late one, so it names nothing. */
    private boolean isNamed(int type, int slot) {
        for (Schema.Direction direction : graph.directions()) {
            SortedLists lists = graph.sources(direction);
            int from = direction.from();
            for (int at = lists.start(slot), end = at + lists.size(slot); direction.to() == type && at < end; at++) {
                if (!isWindowed(from) || exists(from, lists.pool()[at])) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean exists(int type, int slot) {
        NodeStore nodes = graph.nodes(type);
        return nodes.isMirror(slot)
                ? !absentMirrors.get(type).get(slot)
                : nodes.present().get(slot);
    }

    private boolean isWindowed(int type) {
        return graph.schema().type(type).ttlMillis() > 0;
    }
}
