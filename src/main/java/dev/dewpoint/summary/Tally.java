package dev.dewpoint.summary;

import dev.dewpoint.shard.Runs;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Counts column numbers, and gives them back in order. Serves one thread. */
final class Tally {
    private final int[] counts;
    private final long[] seen;
    private int[] distinct = new int[64];
    private int size;

    /** Columns run from -1, which is counted but never reported, to below {@code limit}. */
    Tally(int limit) {
        counts = new int[limit + 1];
        seen = new long[(limit >> 6) + 1];
    }

    /** Counts {@code columnOf[keys[at]]} for each position of the range. */
    void addAll(int[] columnOf, int[] keys, int from, int to) {
        distinct = IntArrays.grow(distinct, (int) Math.min(counts.length + 1L, (long) size + to - from + 1));
        for (int at = from; at < to; at++) {
            int place = columnOf[keys[at]] + 1;
            distinct[size] = place;
            // Without a branch, which could not be predicted.
            size += (counts[place]++ - 1) >>> 31;
        }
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
