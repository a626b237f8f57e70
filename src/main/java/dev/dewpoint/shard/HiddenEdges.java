package dev.dewpoint.shard;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.math.Bits;
import java.util.BitSet;
import java.util.List;

/** Counts the edges that do not count, because one of their nodes does not exist. */
public final class HiddenEdges {
    private final LocalGraph graph;
    private final Mirrors mirrors;

    /** Per type: the mirrors of nodes that do not exist. */
    private final List<BitSet> absentMirrors;

    public HiddenEdges(LocalGraph graph, Mirrors mirrors) {
        this.graph = graph;
        this.mirrors = mirrors;
        absentMirrors = graph.perType(type -> new BitSet());
    }

    /** Learns which mirrors came or went in this round. All shards must call it. */
    public void follow() {
        mirrors.share(
                graph.perType(type -> graph.nodes(type).updated()),
                (type, slot, out) -> out.flag(!graph.nodes(type).present().get(slot)),
                (type, slot, in) -> absentMirrors.get(type).set(slot, in.flag()));
    }

    /** Of those whose destination this shard owns. It takes time in proportion to their number. */
    public long count(int relation) {
        Schema.Relation ends = graph.schema().relations().get(relation);
        EdgeTable edges = graph.edges(relation);
        NodeTable destinations = graph.nodes(ends.to());
        long hidden = destinations.absent().stream()
                .mapToLong(edges.sourcesByDst::size)
                .sum();

        BitSet sources = (BitSet) absentMirrors.get(ends.from()).clone();
        sources.and(graph.nodes(ends.from()).mirrors());
        sources.or(graph.nodes(ends.from()).absent());
        SortedRows lists = edges.dstsBySource;
        for (int source : Bits.toArray(sources)) {
            for (int at = lists.start(source), end = at + lists.size(source); at < end; at++) {
                hidden += destinations.present().get(lists.pool()[at]) ? 1 : 0;
            }
        }
        return hidden;
    }
}
