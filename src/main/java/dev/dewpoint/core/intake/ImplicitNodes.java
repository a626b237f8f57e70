package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.SlotSet;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;

/** Lets a node of an implicit type exist for as long as an edge names it. */
final class ImplicitNodes {
    private final GraphStore graph;
    private final Mirrors mirrors;

    /** An edge of a windowed node that is absent may be a late one, so it names nothing. */
    private final List<Schema.Direction> fromWindows;

    ImplicitNodes(GraphStore graph, Mirrors mirrors) {
        this.graph = graph;
        this.mirrors = mirrors;
        fromWindows = graph.directions().stream()
                .filter(direction -> isWindowed(direction.from())
                        && graph.schema().type(direction.to()).implicit())
                .toList();
    }

    /** All shards must call it. */
    void settle() {
        if (graph.schema().types().stream().noneMatch(Schema.NodeType::implicit)) {
            return;
        }
        GraphChange change = graph.changeSoFar();
        List<BitSet> doubtful = change.rewired().stream().map(SlotSet::toBits).toList();
        if (!fromWindows.isEmpty()) {
            addNeighboursOfWindowed(change, doubtful);
        }
        for (int type = 0; type < graph.typeCount(); type++) {
            NodeStore nodes = graph.nodes(type);
            for (int slot : nodes.type().implicit() ? Bits.toArray(doubtful.get(type)) : new int[0]) {
                if (!nodes.isMirror(slot) && isNamed(type, slot) != nodes.isPresent(slot)) {
                    nodes.setFeatures(slot, nodes.isPresent(slot) ? null : Packed.EMPTY);
                }
            }
        }
    }

    private void addNeighboursOfWindowed(GraphChange change, List<BitSet> doubtful) {
        mirrors.subscriptions(change).deliver(Phase.PRESENCE, mirrors::subscribe);
        List<BitSet> changed = mirrors.sharePresence(change.updated());
        IntArrayList neighbours = new IntArrayList();
        for (Schema.Direction direction : fromWindows) {
            change.updated().get(direction.from()).addTo(changed.get(direction.from()));
            for (int slot : Bits.toArray(changed.get(direction.from()))) {
                graph.destinations(direction).read(slot, neighbours).forEach(doubtful.get(direction.to())::set);
            }
            if (change.restored()) {
                doubtful.get(direction.to()).or(graph.nodes(direction.to()).present());
            }
        }
    }

    private boolean isNamed(int type, int slot) {
        for (Schema.Direction direction : graph.directions()) {
            Adjacency sources = graph.sources(direction);
            // From the end, where the newest nodes tend to be.
            for (int at = direction.to() == type ? sources.size(slot) - 1 : -1; at >= 0; at--) {
                if (!isWindowed(direction.from())
                        || graph.nodes(direction.from()).exists(sources.get(slot, at))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isWindowed(int type) {
        return graph.schema().type(type).ttlMillis() > 0;
    }
}
