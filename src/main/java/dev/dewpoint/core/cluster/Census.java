package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.SlotSet;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Brings every shard's copy of the rows' sizes and the cells' staleness up to date, as often as a round needs. */
final class Census {
    private final Graph graph;
    private final List<Cells> cells;
    private final List<Membership> memberships;
    private final List<Placer> placers;
    private final List<BitSet> changedRows;
    private final long edgeLimit;
    private long movedEdges;

    /** The edges of moved nodes are counted as far as {@code edgeLimit}. */
    Census(Graph graph, List<Cells> cells, List<Membership> memberships, List<Placer> placers, long edgeLimit) {
        this.graph = graph;
        this.cells = cells;
        this.memberships = memberships;
        this.placers = placers;
        this.edgeLimit = edgeLimit;
        changedRows = graph.perType(type -> new BitSet());
    }

    /** Per type, the rows that any census has heard of. */
    List<SlotSet> changedRows() {
        return changedRows.stream().map(SlotSet::new).toList();
    }

    long movedEdges() {
        return movedEdges;
    }

    /** All shards must call it. */
    void take() {
        Mail mail = new Mail(graph.peers());
        ByteWriter out = mail.toAll().unsigned(ownMovedEdges());
        for (int type = 0; type < graph.typeCount(); type++) {
            report(type, out);
        }
        movedEdges = 0;
        mail.deliver(Phase.CENSUS, (sender, in) -> {
            movedEdges += in.unsigned();
            for (int type = 0; type < graph.typeCount(); type++) {
                readReport(type, in);
            }
        });
        cells.forEach(Cells::addUpSizes);
    }

    private long ownMovedEdges() {
        long edges = 0;
        for (int type = 0; type < graph.typeCount() && edges < edgeLimit; type++) {
            BitSet moved = memberships.get(type).movedSoFar();
            for (int slot = moved.nextSetBit(0); slot >= 0 && edges < edgeLimit; slot = moved.nextSetBit(slot + 1)) {
                edges += graph.degree(type, slot);
            }
        }
        return edges;
    }

    private void report(int type, ByteWriter out) {
        Membership membership = memberships.get(type);
        int[] rows = Bits.drain(membership.touchedRows);
        out.indices(rows);
        membership.reportedSizes = IntArrays.grow(membership.reportedSizes, membership.rowLimit());
        for (int row : rows) {
            out.signed((long) membership.members(row).size() - membership.reportedSizes[row]);
            membership.reportedSizes[row] = membership.members(row).size();
        }
        Map<Integer, Float> staleness = placers.get(type).staleness;
        out.unsigned(staleness.size());
        staleness.forEach((id, change) -> out.unsigned(id).unsigned(Float.floatToIntBits(change)));
        staleness.clear();
    }

    private void readReport(int type, ByteReader in) {
        Cells ofType = cells.get(type);
        for (int row : in.indices()) {
            ofType.addToSize(row, (int) in.signed());
            changedRows.get(type).set(row);
        }
        for (int left = in.index(); left > 0; left--) {
            ofType.addStaleness(ofType.withId(in.index()), Float.intBitsToFloat(in.index()));
        }
    }
}
