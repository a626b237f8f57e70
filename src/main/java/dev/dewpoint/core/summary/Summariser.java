package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.snapshot.Inflow;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes this shard's share of the rows, and keeps them as readers have them. */
public final class Summariser {
    private static final int MEMBERS_PER_PART = 16_384;

    private final Graph graph;
    private final Rows rows;
    private final EdgeCounts counts;
    private final EdgeRule.Maker rules;
    private final RowPublisher rowPublisher;
    private final @Nullable NoiseMixes mixes;
    private final Snapshot published;

    public Summariser(
            Graph graph, Rows rows, EdgeCounts counts, EdgeRule.Maker rules, boolean withMixes, int[] classColumns) {
        this.graph = graph;
        this.rows = rows;
        this.counts = counts;
        this.rules = rules;
        rowPublisher = new RowPublisher(graph, rows, classColumns);
        mixes = withMixes && graph.peers().self() == 0 ? new NoiseMixes(graph, rows) : null;
        published = new Snapshot(graph.schema());
    }

    public Snapshot published() {
        return published;
    }

    /** Whether most rows are among these. Every shard gives the same answer. */
    public boolean isMost(Unpublished changes) {
        return 2 * changes.rows().stream().mapToInt(SlotSet::size).sum()
                > IntStream.range(0, graph.typeCount()).mapToLong(rows::count).sum();
    }

    /** Takes in the changes, and returns them as the parts of a delta. All shards must call it. */
    public List<Part> summarise(Unpublished changes) {
        List<Part> parts = new ArrayList<>(rowPublisher.describe(changes));
        parts.addAll(mixes == null ? List.of() : mixes.refresh(changes.rows(), published));
        Timings.ended("rows");
        List<Schema.Direction> directions = graph.schema().publishedDirections();
        for (int index = 0; index < directions.size(); index++) {
            Adjacency matrix = counts.counts(index);
            CountChanges counted = changes.counts().get(index);
            BitSet changed = counted.destinations();
            changed.set(0, rules.isGlobal() ? matrix.slots() : 0);
            parts.addAll(inflows(
                    index,
                    Bits.toArray(changed),
                    counted,
                    rules.make(graph.peers(), rows, directions.get(index), matrix)));
        }
        parts.forEach(published::apply);
        Timings.ended("edges");
        return parts;
    }

    /** This shard's nodes and their rows: those among {@code changes}, or else all that have one. */
    public List<Part.Members> members(@Nullable Unpublished changes) {
        return IntStream.range(0, graph.typeCount())
                .mapToObj(type -> members(
                        type,
                        changes == null
                                ? graph.nodes(type).present().stream().filter(slot -> rows.of(type, slot) != Rows.NONE)
                                : Arrays.stream(changes.members().get(type).toArray())))
                .flatMap(List::stream)
                .toList();
    }

    private List<Part.Members> members(int type, IntStream candidates) {
        Nodes nodes = graph.nodes(type);
        int[] slots = candidates.filter(slot -> !nodes.isMirror(slot)).toArray();
        return Parallel.mapRanges(
                slots.length,
                MEMBERS_PER_PART,
                (from, to) -> new Part.Members(
                        type,
                        Arrays.stream(slots, from, to).mapToObj(nodes::id).toList(),
                        Arrays.stream(slots, from, to)
                                .map(slot -> rows.of(type, slot))
                                .toArray()));
    }

    /** How the kept edges into these rows differ from those last published. */
    private List<Part.Edges> inflows(int direction, int[] destinations, CountChanges counted, Supplier<EdgeRule> made) {
        Adjacency matrix = counts.counts(direction);
        return Parallel.mapRanges(destinations.length, Part.Edges.PER_PART, (from, to) -> {
            EdgeRule rule = made.get();
            List<Inflow> inflows = new ArrayList<>();
            for (int at = from; at < to; at++) {
                int row = destinations[at];
                Inflow before = Objects.requireNonNullElse(
                        published.inflow(direction, row), new Inflow(row, 0, Inflow.NO_EDGES));
                int[] sources = counted.sources(row);
                int[] kept =
                        sources == null ? rule.choose(matrix, row) : rule.revise(matrix, row, before.edges(), sources);
                int[] change =
                        Arrays.equals(kept, before.edges()) ? Inflow.NO_EDGES : Inflow.add(kept, before.edges(), -1);
                if (change.length > 0 || before.total() != matrix.size(row)) {
                    inflows.add(new Inflow(row, matrix.size(row), change));
                }
            }
            return new Part.Edges(direction, inflows);
        });
    }
}
