package dev.dewpoint.core.summary;

import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Runs;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Counts the rows of nodes' neighbours, and gives them back in order. Serves one thread. */
final class Tally {
    private static final int BLOCK = 128;

    private final IntArrayList neighbours = new IntArrayList();
    private final int[] counts;
    private final long[] seen;
    private int[] distinct = new int[64];
    private int size;

    /** Rows run from -1, which is counted but never reported, to below {@code limit}. */
    Tally(int limit) {
        counts = new int[limit + 1];
        seen = new long[(limit >> 6) + 1];
    }

    /** The neighbours are of {@code type}. */
    void addNeighbours(IntArrayList nodes, Adjacency lists, Rows rows, int type) {
        // In separate tight loops, so that the cache misses of each step overlap.
        for (int first = 0; first < nodes.size(); first += BLOCK) {
            neighbours.clear();
            lists.gather(nodes.elements(), first, Math.min(nodes.size(), first + BLOCK), neighbours);
            rows.lookUp(type, neighbours.elements(), neighbours.size());
            count(neighbours.elements(), neighbours.size());
        }
    }

    private void count(int[] places, int total) {
        distinct = IntArrays.grow(distinct, (int) Math.min(counts.length + 1L, (long) size + total + 1));
        int found = size;
        for (int at = 0; at < total; at++) {
            int place = places[at];
            distinct[found] = place;
            // Without a branch, which could not be predicted.
            found += (counts[place]++ - 1) >>> 31;
        }
        size = found;
    }

    /** Moves the counts into {@code runs}, and starts afresh. */
    Runs drain(Runs runs) {
        runs.clear();
        counts[0] = 0;
        if (size * 16L < seen.length) {
            Arrays.sort(distinct, 0, size);
            for (int at = 0; at < size; at++) {
                take(distinct[at], runs);
            }
        } else {
            for (int at = 0; at < size; at++) {
                seen[distinct[at] >> 6] |= 1L << distinct[at];
            }
            for (int word = 0; word < seen.length; word++) {
                for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
                    take(word << 6 | Long.numberOfTrailingZeros(bits), runs);
                }
                seen[word] = 0;
            }
        }
        size = 0;
        return runs;
    }

    private void take(int place, Runs runs) {
        runs.add(place - 1, counts[place]);
        counts[place] = 0;
    }
}
