package dev.dewpoint.summary;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.math.Bits;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.shard.SortedRows;
import dev.dewpoint.snapshot.Inflow;
import dev.dewpoint.snapshot.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Describes, for the destination rows whose counts changed, how their kept edges differ from those last published. */
public final class EdgePublisher {
    private static final int ROWS_PER_PART = 1024;

    private final EdgeCounts counts;

    /** Per direction and destination row, what readers hold. */
    private final List<List<int[]>> published = new ArrayList<>();

    public EdgePublisher(Schema schema, EdgeCounts counts) {
        this.counts = counts;
        schema.publishedDirections().forEach(direction -> published.add(new ArrayList<>()));
    }

    public List<Part.Edges> publish(boolean base) {
        List<Part.Edges> parts = new ArrayList<>();
        for (int index = 0; index < published.size(); index++) {
            parts.addAll(publish(index, base));
        }
        return parts;
    }

    private List<Part.Edges> publish(int direction, boolean base) {
        SortedRows matrix = counts.counts(direction);
        List<int[]> held = published.get(direction);
        if (base) {
            held.clear();
            counts.changedRows(direction).set(0, matrix.rows());
        }
        held.addAll(Collections.nCopies(matrix.rows() - held.size(), Inflow.NO_EDGES));
        int[] rows = Bits.drain(counts.changedRows(direction));
        return Parallel.mapRanges(rows.length, ROWS_PER_PART, (from, to) -> {
            StrongestEdges strongest = new StrongestEdges();
            List<Inflow> inflows = new ArrayList<>();
            for (int at = from; at < to; at++) {
                int row = rows[at];
                int[] kept = strongest.choose(matrix, row);
                int[] before = held.set(row, kept);
                // A row without edges here may be another shard's, which this one must not speak for.
                if (kept.length > 0 || before.length > 0) {
                    inflows.add(new Inflow(row, matrix.size(row), Inflow.add(kept, before, -1)));
                }
            }
            return new Part.Edges(direction, inflows);
        });
    }
}
