package dev.dewpoint.core.summary;

import dev.dewpoint.base.math.Sorting;
import dev.dewpoint.core.state.SlotSet;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Between which rows the counts of one direction may have changed. */
public final class CountChanges {
    private final SlotSet destinations;
    /** Ascending, with the destination in the upper half. Null after a count from the start. */
    private final long @Nullable [] pairs;

    private CountChanges(SlotSet destinations, long @Nullable [] pairs) {
        this.destinations = destinations;
        this.pairs = pairs;
    }

    static CountChanges ofAllInto(BitSet destinations) {
        return new CountChanges(new SlotSet(destinations), null);
    }

    /** {@code pairs} come from {@link #pair}, in any order. */
    static CountChanges of(LongArrayList pairs) {
        long[] sorted = pairs.elements();
        Sorting.sort(sorted, pairs.size());
        BitSet destinations = new BitSet();
        int size = 0;
        for (int at = 0; at < pairs.size(); at++) {
            if (size == 0 || sorted[at] != sorted[size - 1]) {
                destinations.set((int) (sorted[at] >> 32));
                sorted[size++] = sorted[at];
            }
        }
        return new CountChanges(new SlotSet(destinations), Arrays.copyOf(sorted, size));
    }

    static long pair(int destination, int source) {
        return (long) destination << 32 | source;
    }

    BitSet destinations() {
        return destinations.toBits();
    }

    /** Ascending; null where it may be any. */
    int @Nullable [] sources(int destination) {
        long[] listed = pairs;
        if (listed == null) {
            return null;
        }
        int found = Arrays.binarySearch(listed, pair(destination, 0));
        int first = found < 0 ? -found - 1 : found;
        int end = first;
        while (end < listed.length && listed[end] >> 32 == destination) {
            end++;
        }
        int[] sources = new int[end - first];
        Arrays.setAll(sources, at -> (int) listed[first + at]);
        return sources;
    }

    CountChanges plus(CountChanges other) {
        if (pairs == null || other.pairs == null) {
            BitSet both = destinations();
            other.destinations.addTo(both);
            return ofAllInto(both);
        }
        LongArrayList both = new LongArrayList(pairs);
        both.addElements(both.size(), other.pairs);
        return of(both);
    }
}
