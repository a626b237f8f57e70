package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Edges;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Runs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Removes the edges of expired nodes. Only a node's owner knows when that is, so it tells the shards of their far ends. */
final class EdgeSweeper {
    private final GraphStore graph;
    private final List<Window> edgeWindows;

    /** Per type: nodes whose edges are still to be removed. That waits, as the lists must first be brought up to date. */
    private final List<BitSet> doomed;

    private final List<Swept> unannounced = new ArrayList<>();

    private record Swept(int relation, long pair, long tag, int farShard) {}

    EdgeSweeper(GraphStore graph, List<Window> edgeWindows) {
        this.graph = graph;
        this.edgeWindows = edgeWindows;
        doomed = graph.perType(type -> new BitSet());
    }

    void doom(int type, int slot) {
        doomed.get(type).set(slot);
        graph.loosen(type, slot);
    }

    /** An edge that comes after its node has expired is not swept with the older ones. */
    void beforeNewEdge(int type, int slot) {
        if (doomed.get(type).get(slot)) {
            sweep();
        }
    }

    /** All shards must call it. */
    void finish() {
        sweep();
        graph.settle();
        Mail mail = new Mail(graph.peers());
        for (Swept edge : unannounced) {
            // If it has come again since, the far shard has had that event too.
            if (!graph.edges(edge.relation()).has(edge.pair(), edge.tag())) {
                Schema.Relation ends = graph.schema().relations().get(edge.relation());
                mail.to(edge.farShard())
                        .unsigned(edge.relation())
                        .text(graph.nodes(ends.from()).id((int) edge.pair()))
                        .text(graph.nodes(ends.to()).id((int) (edge.pair() >> 32)))
                        .unsigned(edge.tag());
            }
        }
        unannounced.clear();
        mail.deliver(Phase.SWEEP, (sender, in) -> {
            int relation = in.index();
            Schema.Relation ends = graph.schema().relations().get(relation);
            int src = graph.slot(ends.from(), in.text(), false);
            int dst = graph.slot(ends.to(), in.text(), false);
            long tag = in.unsigned();
            if (src >= 0 && dst >= 0) {
                remove(relation, Edges.pair(src, dst), tag);
            }
        });
    }

    private void sweep() {
        graph.settle();
        Runs neighbours = new Runs();
        for (int type = 0; type < graph.typeCount(); type++) {
            for (int slot : Bits.drain(doomed.get(type))) {
                for (Schema.Direction direction : graph.directions()) {
                    if (direction.to() == type) {
                        graph.sources(direction).runs(slot, neighbours);
                        for (int run = 0; run < neighbours.size(); run++) {
                            sweep(direction, neighbours.column(run), slot);
                        }
                    }
                }
            }
        }
    }

    private void sweep(Schema.Direction direction, int far, int slot) {
        long pair = direction.reversed() ? Edges.pair(slot, far) : Edges.pair(far, slot);
        NodeStore farNodes = graph.nodes(direction.from());
        for (long tag : graph.edges(direction.relation()).tagsOf(pair)) {
            remove(direction.relation(), pair, tag);
            if (farNodes.isMirror(far)) {
                unannounced.add(new Swept(
                        direction.relation(),
                        pair,
                        tag,
                        Peers.ownerOf(farNodes.id(far), graph.peers().count())));
            }
        }
    }

    private void remove(int relation, long pair, long tag) {
        edgeWindows.get(relation).remove(pair, tag);
        graph.setEdge(relation, pair, tag, false);
    }
}
