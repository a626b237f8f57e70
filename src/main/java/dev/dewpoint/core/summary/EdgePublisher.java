package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.SortedLists;
import dev.dewpoint.snapshot.Inflow;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Describes, for the destination rows whose counts changed, how their kept edges differ from those last published. */
public final class EdgePublisher {
    private final GraphStore graph;
    private final Clusterer clusterer;
    private final EdgeCounts counts;
    private final Config.Condense settings;

    public EdgePublisher(GraphStore graph, Clusterer clusterer, EdgeCounts counts, Config.Condense settings) {
        this.graph = graph;
        this.clusterer = clusterer;
        this.counts = counts;
        this.settings = settings;
    }

    public List<Part.Edges> changesTo(Snapshot published) {
        List<Part.Edges> parts = new ArrayList<>();
        List<Schema.Direction> directions = graph.schema().publishedDirections();
        for (int index = 0; index < directions.size(); index++) {
            Supplier<EdgeRule> rule = () -> new StrongestEdges(settings.ratio());
            if (settings.method() instanceof Method.HgcRc paper) {
                rule = DenseEdges.agree(graph.peers(), paper, clusterer, directions.get(index), counts.counts(index));
                counts.changedRows(index).set(0, counts.counts(index).rows());
            }
            parts.addAll(changesTo(published, index, rule));
        }
        return parts;
    }

    private List<Part.Edges> changesTo(Snapshot published, int direction, Supplier<EdgeRule> rules) {
        SortedLists matrix = counts.counts(direction);
        int[] rows = Bits.drain(counts.changedRows(direction));
        return Parallel.mapRanges(rows.length, Part.Edges.PER_PART, (from, to) -> {
            EdgeRule rule = rules.get();
            List<Inflow> inflows = new ArrayList<>();
            for (int at = from; at < to; at++) {
                int row = rows[at];
                Inflow before = Objects.requireNonNullElse(
                        published.inflow(direction, row), new Inflow(row, 0, Inflow.NO_EDGES));
                int[] change = Inflow.add(rule.choose(matrix, row), before.edges(), -1);
                if (change.length > 0 || before.total() != matrix.size(row)) {
                    inflows.add(new Inflow(row, matrix.size(row), change));
                }
            }
            return new Part.Edges(direction, inflows);
        });
    }
}
