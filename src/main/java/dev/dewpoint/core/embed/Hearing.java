package dev.dewpoint.core.embed;

import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Sketches;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Sums the sketches of nodes' neighbours along one direction. It fetches them many at a time. Serves one thread. */
final class Hearing {
    /** So many sketches stay in the nearest cache. */
    private static final int AT_ONCE = 256;

    private final Adjacency sources;
    private final Sketches sketches;
    private final IntArrayList neighbours = new IntArrayList();
    private final int[] fetched = new int[AT_ONCE * Sketch.WORDS];

    // Positions among the neighbours.
    private int next;
    private int fetchedFrom;
    private int fetchedTo;

    Hearing(Adjacency sources, Sketches sketches) {
        this.sources = sources;
        this.sketches = sketches;
    }

    int degree(int slot) {
        return sources.size(slot);
    }

    /** Prepares for the first {@code count} of these nodes, in their order. */
    void begin(int[] slots, int count) {
        neighbours.clear();
        sources.gather(slots, 0, count, neighbours);
        next = 0;
        fetchedTo = 0;
    }

    /** Sets {@code into} to the sum for the next node, which has {@code degree} neighbours and at least one. */
    void sum(int degree, float[] into) {
        for (int first = next, end = next + degree; next < end; ) {
            if (next == fetchedTo) {
                fetchedFrom = next;
                fetchedTo = Math.min(neighbours.size(), next + AT_ONCE);
                sketches.gather(neighbours.elements(), fetchedFrom, fetchedTo, fetched);
            }
            int to = Math.min(end, fetchedTo);
            if (next == first) {
                Sketch.sum(fetched, next - fetchedFrom, to - fetchedFrom, into);
            } else {
                Sketch.add(fetched, next - fetchedFrom, to - fetchedFrom, into);
            }
            next = to;
        }
    }
}
