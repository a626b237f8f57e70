package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.Pages;
import dev.dewpoint.core.state.Sketches;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Estimates how far the sketches of one level have strayed from what their neighbours would now give, and says which are
 * due. A change of squared size s among d neighbours adds s / d, so even a hub costs O(1) a change, amortised. Reach is not
 * estimated: a node that comes within reach of a training node is due at once.
 */
final class Drift {
    /** Where this share of a type has shifted, recomputing all its neighbours is cheaper than asking each. */
    private static final double BULK_SHARE = 0.25;

    private final Graph graph;
    private final List<Sketches> below;
    private final List<Sketches> level;

    /** Per type and owned slot, the bits of a float. */
    private final List<Pages> drift;

    /** Per type. A sketch is the sum of a part for each relation, so a change to one counts for that much less. */
    private final float[] thresholds;

    Drift(Graph graph, List<Sketches> below, List<Sketches> level) {
        this.graph = graph;
        this.below = below;
        this.level = level;
        drift = graph.perType(type -> Pages.bySlot(graph.space(), 1));
        thresholds = new float[graph.typeCount()];
        graph.directions().forEach(direction -> thresholds[direction.to()] += Embedder.SQUARED_TOLERANCE);
    }

    /** Per type, the nodes that are due. {@code shifts} has, per type, those of the level below: owned and mirrored. */
    List<BitSet> due(GraphChange change, List<List<Shifts>> shifts) {
        return Parallel.map(graph.typeCount(), type -> {
            List<Schema.Direction> incoming = graph.directions().stream()
                    .filter(direction -> direction.to() == type)
                    .toList();
            if (!change.listsEdges()
                    || incoming.stream()
                            .anyMatch(direction -> isBulk(direction, change, shifts.get(direction.from())))) {
                drift.get(type).clear();
                return graph.nodes(type).present();
            }
            BitSet due = new BitSet();
            for (Schema.Direction direction : incoming) {
                Sketches sources = below.get(direction.from());
                shifts.get(direction.from()).forEach(part -> addShifts(direction, part, due));
                change.forEachEdge(direction, (from, to, came) -> add(direction, to, 1, sources.isMarked(from), due));
            }
            return due;
        });
    }

    private boolean isBulk(Schema.Direction direction, GraphChange change, List<Shifts> shifts) {
        long work = change.edgeChanges(direction.relation());
        Adjacency destinations = graph.destinations(direction);
        for (Shifts part : shifts) {
            for (int index = 0; index < part.size(); index++) {
                work += destinations.size(part.slot(index));
            }
        }
        return work
                > BULK_SHARE
                        * Math.max(
                                destinations.entries(),
                                graph.nodes(direction.to()).size());
    }

    private void addShifts(Schema.Direction direction, Shifts shifts, BitSet due) {
        IntArrayList reached = new IntArrayList();
        for (int index = 0; index < shifts.size(); index++) {
            boolean marked = below.get(direction.from()).isMarked(shifts.slot(index));
            graph.destinations(direction).read(shifts.slot(index), reached);
            for (int at = 0; at < reached.size(); at++) {
                add(direction, reached.getInt(at), shifts.squaredDistance(index), marked, due);
            }
        }
    }

    private void add(Schema.Direction direction, int slot, float size, boolean marked, BitSet due) {
        int type = direction.to();
        if (graph.nodes(type).isPresent(slot)) {
            float sum = Float.intBitsToFloat(drift.get(type).get(slot))
                    + size / Math.max(1, graph.sources(direction).size(slot));
            boolean isDue =
                    sum > thresholds[type] || (marked && !level.get(type).isMarked(slot));
            drift.get(type).set(slot, isDue ? 0 : Float.floatToRawIntBits(sum));
            if (isDue) {
                due.set(slot);
            }
        }
    }
}
