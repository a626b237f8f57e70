package dev.dewpoint.core.sample;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.SplittableRandom;

/** Draws distinct numbers below a size, each time with equal chances. It costs what is drawn, not the size. One thread. */
final class Shuffle {
    /** Up to this size, an array is quicker than a map. */
    private static final int SMALL = 256;

    private final int[] small = new int[SMALL];
    private final Long2LongOpenHashMap swapped = new Long2LongOpenHashMap(0);
    private SplittableRandom random = new SplittableRandom(0);
    private long size;
    private long drawn;

    Shuffle start(long newSize, long seed) {
        size = newSize;
        drawn = 0;
        random = new SplittableRandom(seed);
        swapped.clear();
        for (int at = 0; size <= SMALL && at < size; at++) {
            small[at] = at;
        }
        return this;
    }

    boolean hasNext() {
        return drawn < size;
    }

    long next() {
        long first = drawn++;
        long place = first + random.nextLong(size - first);
        if (size <= SMALL) {
            int picked = small[(int) place];
            small[(int) place] = small[(int) first];
            return picked;
        }
        long picked = swapped.getOrDefault(place, place);
        swapped.put(place, swapped.getOrDefault(first, first));
        return picked;
    }
}
