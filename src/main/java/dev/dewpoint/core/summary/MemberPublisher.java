package dev.dewpoint.core.summary;

import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.cluster.Membership;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.snapshot.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Lists the owned nodes whose row changed since the last snapshot. */
public final class MemberPublisher {
    private static final int MEMBERS_PER_PART = 16_384;

    private final GraphStore graph;
    private final Clusterer clusterer;
    private final List<BitSet> moved;

    public MemberPublisher(GraphStore graph, Clusterer clusterer) {
        this.graph = graph;
        this.clusterer = clusterer;
        moved = graph.perType(type -> new BitSet());
    }

    public void noteMoves() {
        for (int type = 0; type < graph.typeCount(); type++) {
            moved.get(type).or(clusterer.membership(type).moved());
        }
    }

    public List<Part.Members> publish(boolean base) {
        List<Part.Members> parts = new ArrayList<>();
        for (int type = 0; type < graph.typeCount(); type++) {
            parts.addAll(publish(type, base));
        }
        return parts;
    }

    private List<Part.Members> publish(int type, boolean base) {
        NodeStore nodes = graph.nodes(type);
        int[] rows = clusterer.membership(type).rows();
        int[] slots = (base
                        ? nodes.present().stream().filter(slot -> rows[slot] != Membership.NO_ROW)
                        : moved.get(type).stream())
                .filter(slot -> !nodes.isMirror(slot))
                .toArray();
        moved.get(type).clear();
        return Parallel.mapRanges(
                slots.length,
                MEMBERS_PER_PART,
                (from, to) -> new Part.Members(
                        type,
                        Arrays.stream(slots, from, to).mapToObj(nodes::id).toList(),
                        Arrays.stream(slots, from, to).map(slot -> rows[slot]).toArray()));
    }
}
