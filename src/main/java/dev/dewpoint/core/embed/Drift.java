package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.PairChanges;
import dev.dewpoint.core.state.Sketches;
import dev.dewpoint.core.state.SortedLists;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Estimates how far the sketches of one level have strayed from what their neighbours would now give, and says which
 * are due. A change of squared size s among d neighbours adds s / d, so even a hub costs O(1) a change, amortised.
 * Reach is not estimated: a node that comes within reach of a training node is due at once.
 */
final class Drift {
    /** Where this share of a type has shifted, recomputing all its neighbours is cheaper than asking each. */
    private static final double BULK_SHARE = 0.25;

    private final GraphStore graph;
    private final List<Sketches> below;
    private final List<Sketches> level;
    private final float[][] drift;
    private final List<BitSet> due;

    /** Per type. A sketch is the sum of a part for each relation, so a change to one counts for that much less. */
    private final float[] thresholds;

    Drift(GraphStore graph, List<Sketches> below, List<Sketches> level) {
        this.graph = graph;
        this.below = below;
        this.level = level;
        drift = new float[graph.typeCount()][0];
        due = graph.perType(type -> new BitSet());
        thresholds = new float[graph.typeCount()];
        graph.directions().forEach(direction -> thresholds[direction.to()] += Embedder.SQUARED_TOLERANCE);
    }

    /** Takes in the round's edge changes and the shifts of the level below, and returns the due nodes per type. */
    List<BitSet> due(List<Shifts> shifts) {
        Parallel.each(graph.typeCount(), type -> {
            NodeStore nodes = graph.nodes(type);
            if (drift[type].length < nodes.size()) {
                drift[type] = Arrays.copyOf(drift[type], nodes.capacity());
            }
            due.get(type).clear();
            List<Schema.Direction> incoming = graph.directions().stream()
                    .filter(direction -> direction.to() == type)
                    .toList();
            if (incoming.stream().anyMatch(direction -> isBulk(direction, shifts.get(direction.from())))) {
                due.get(type).or(nodes.present());
                Arrays.fill(drift[type], 0);
                return;
            }
            for (Schema.Direction direction : incoming) {
                addShifts(direction, shifts.get(direction.from()));
                graph.edges(direction.relation()).changes().forEach(changes -> addEdges(direction, changes));
            }
            due.get(type).and(nodes.present());
        });
        return due;
    }

    private boolean isBulk(Schema.Direction direction, Shifts shifts) {
        long work = graph.edges(direction.relation()).changes().stream()
                .mapToLong(PairChanges::size)
                .sum();
        for (int index = 0; index < shifts.size(); index++) {
            work += graph.destinations(direction).size(shifts.slot(index));
        }
        return work
                > BULK_SHARE
                        * Math.max(
                                graph.sources(direction).entries(),
                                graph.nodes(direction.to()).size());
    }

    private void addShifts(Schema.Direction direction, Shifts shifts) {
        SortedLists lists = graph.destinations(direction);
        SortedLists sources = graph.sources(direction);
        for (int index = 0; index < shifts.size(); index++) {
            int source = shifts.slot(index);
            boolean marked = below.get(direction.from()).isMarked(source);
            float size = shifts.squaredDistance(index);
            for (int at = lists.start(source), end = at + lists.size(source); at < end; at++) {
                add(direction.to(), lists.pool()[at], size, sources, marked);
            }
        }
    }

    private void addEdges(Schema.Direction direction, PairChanges changes) {
        SortedLists sources = graph.sources(direction);
        for (int at = 0; at < changes.size(); at++) {
            int source = direction.reversed() ? changes.row(at) : changes.column(at);
            int slot = direction.reversed() ? changes.column(at) : changes.row(at);
            add(direction.to(), slot, 1, sources, below.get(direction.from()).isMarked(source));
        }
    }

    private void add(int type, int slot, float size, SortedLists sources, boolean marked) {
        drift[type][slot] += size / Math.max(1, sources.size(slot));
        if (drift[type][slot] > thresholds[type] || (marked && !level.get(type).isMarked(slot))) {
            drift[type][slot] = 0;
            due.get(type).set(slot);
        }
    }
}
