package dev.dewpoint.core.summary;

import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Counts column numbers, and gives them back in order. Serves one thread. */
final class Tally {
    private static final int BLOCK = 128;

    private final int[] starts = new int[BLOCK];
    private final int[] sizes = new int[BLOCK];
    private int[] neighbours = {};
    private final int[] counts;
    private final long[] seen;
    private int[] distinct = new int[64];
    private int size;

    /** Columns run from -1, which is counted but never reported, to below {@code limit}. */
    Tally(int limit) {
        counts = new int[limit + 1];
        seen = new long[(limit >> 6) + 1];
    }

    /** Counts {@code columnOf[neighbour]} over the lists of {@code nodes}. */
    void addNeighbours(IntArrayList nodes, SortedLists lists, int[] columnOf) {
        // In separate tight loops, so that the cache misses of each step overlap.
        for (int first = 0; first < nodes.size(); first += BLOCK) {
            int count = Math.min(BLOCK, nodes.size() - first);
            int total = 0;
            for (int at = 0; at < count; at++) {
                starts[at] = lists.start(nodes.getInt(first + at));
                sizes[at] = lists.size(nodes.getInt(first + at));
                total += sizes[at];
            }
            int[] pool = lists.pool();
            neighbours = IntArrays.grow(neighbours, total + 1);
            for (int at = 0; at < count && total > 0; at++) {
                neighbours[total] += pool[Math.min(starts[at], pool.length - 1)];
            }
            for (int at = 0, end = 0; at < count; end += sizes[at++]) {
                System.arraycopy(pool, starts[at], neighbours, end, sizes[at]);
            }
            for (int at = 0; at < total; at++) {
                neighbours[at] = columnOf[neighbours[at]] + 1;
            }
            count(total);
        }
    }

    private void count(int total) {
        distinct = IntArrays.grow(distinct, (int) Math.min(counts.length + 1L, (long) size + total + 1));
        int found = size;
        for (int at = 0; at < total; at++) {
            int place = neighbours[at];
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
