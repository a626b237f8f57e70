package dev.dewpoint.summary;

import java.util.ArrayList;
import dev.dewpoint.math.Bits;
import dev.dewpoint.snapshot.Inflow;
import java.util.List;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.shard.SortedRows;
/** Describes, for the destination rows whose counts changed, how their kept edges differ from those last published. */
public final class EdgePublisher {
    private final EdgeCounts counts;

    public EdgePublisher(EdgeCounts counts) {
        this.counts = counts;
    }

    public List<Part.Edges> changesTo(Snapshot published) {
        List<Part.Edges> parts = new ArrayList<>();
        for (int direction = 0; direction < counts.directionCount(); direction++) {
            parts.addAll(changesTo(published, direction));
        }
        return parts;
    }

    private List<Part.Edges> changesTo(Snapshot published, int direction) {
        SortedRows matrix = counts.counts(direction);
        int[] rows = Bits.drain(counts.changedRows(direction));
        return Parallel.mapRanges(rows.length, Part.Edges.PER_PART, (from, to) -> {
            StrongestEdges strongest = new StrongestEdges();
            List<Inflow> inflows = new ArrayList<>();
            for (int at = from; at < to; at++) {
                int row = rows[at];
                Inflow before = published.inflow(direction, row);
                int[] change = Inflow.add(strongest.choose(matrix, row), before == null ? Inflow.NO_EDGES : before.edges(), -1);
                if (change.length > 0 || (before != null && before.total() != matrix.size(row))) {
                    inflows.add(new Inflow(row, matrix.size(row), change));
                }
            }
            return new Part.Edges(direction, inflows);
        });
    }
}
