package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.Nodes;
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

    private static final int AT_ONCE = 256;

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
                Additions additions = new Additions(direction, due);
                shifts.get(direction.from()).forEach(part -> addShifts(direction, part, additions));
                change.forEachEdge(direction, (from, to, came) -> additions.add(to, 1, came && sources.isMarked(from)));
                additions.flush();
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

    private void addShifts(Schema.Direction direction, Shifts shifts, Additions additions) {
        Adjacency destinations = graph.destinations(direction);
        IntArrayList reached = new IntArrayList();
        for (int first = 0; first < shifts.size(); first += AT_ONCE) {
            int end = Math.min(shifts.size(), first + AT_ONCE);
            reached.clear();
            destinations.gather(shifts.slotArray(), first, end, reached);
            for (int index = first, at = 0; index < end; index++) {
                // The neighbours of a node that had its mark before have theirs.
                boolean marks = shifts.isNewlyReached(index);
                for (int left = destinations.size(shifts.slot(index)); left > 0; left--) {
                    additions.add(reached.getInt(at++), shifts.squaredDistance(index), marks);
                }
            }
        }
    }

    /** What one direction adds to the drift. It is taken many at a time, so that the cache misses overlap. */
    private final class Additions {
        private final Nodes nodes;
        private final Adjacency sources;
        private final Pages sums;
        private final Sketches sketches;
        private final float threshold;
        private final BitSet due;
        private final int[] slots = new int[AT_ONCE];
        private final float[] sizes = new float[AT_ONCE];
        private final boolean[] marks = new boolean[AT_ONCE];
        private final int[] fetched = new int[AT_ONCE];
        private int count;

        Additions(Schema.Direction direction, BitSet due) {
            nodes = graph.nodes(direction.to());
            sources = graph.sources(direction);
            sums = drift.get(direction.to());
            sketches = level.get(direction.to());
            threshold = thresholds[direction.to()];
            this.due = due;
        }

        void add(int slot, float size, boolean marking) {
            slots[count] = slot;
            sizes[count] = size;
            marks[count++] = marking;
            if (count == AT_ONCE) {
                flush();
            }
        }

        void flush() {
            System.arraycopy(slots, 0, fetched, 0, count);
            sums.lookUp(fetched, count);
            for (int at = 0; at < count; at++) {
                fetched[at] = sources.size(slots[at]);
            }
            for (int at = 0; at < count; at++) {
                int slot = slots[at];
                if (nodes.isPresent(slot)) {
                    float sum = Float.intBitsToFloat(sums.get(slot)) + sizes[at] / Math.max(1, fetched[at]);
                    boolean isDue = sum > threshold || (marks[at] && !sketches.isMarked(slot));
                    sums.set(slot, isDue ? 0 : Float.floatToRawIntBits(sum));
                    if (isDue) {
                        due.set(slot);
                    }
                }
            }
            count = 0;
        }
    }
}
