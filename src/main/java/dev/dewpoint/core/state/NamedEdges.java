package dev.dewpoint.core.state;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;

/** The edges of one relation that have an id, each as its pair of slots and a tag that stands for the id. */
final class NamedEdges extends PairMap {
    /** Per pair: how many it has, in the upper half, and the place of one of them. */
    private final Long2LongOpenHashMap byPair = new Long2LongOpenHashMap();

    /** The edges of one pair form a ring. */
    private int[] next = {};

    private int[] previous = {};

    int count(long pair) {
        return size() == 0 ? 0 : (int) (byPair.get(pair) >> 32);
    }

    long[] tagsOf(long pair) {
        long[] found = new long[count(pair)];
        for (int at = 0, place = (int) byPair.get(pair); at < found.length; place = next[place]) {
            found[at++] = tagAt(place);
        }
        return found;
    }

    /** Returns whether that changed anything. */
    boolean set(long pair, long tag, boolean exists) {
        int place = find(pair, tag);
        if (exists == (place >= 0)) {
            return false;
        }
        if (exists) {
            adopt(insert(pair, tag));
            return true;
        }
        link(previous[place], next[place]);
        if (count(pair) == 1) {
            byPair.remove(pair);
        } else {
            byPair.put(pair, (count(pair) - 1L) << 32 | next[place]);
        }
        removeAt(place);
        return true;
    }

    private void link(int first, int second) {
        next[first] = second;
        previous[second] = first;
    }

    @Override
    protected void resize(int capacity) {
        next = Arrays.copyOf(next, capacity);
        previous = Arrays.copyOf(previous, capacity);
    }

    @Override
    protected void moved(int from, int to) {
        link(previous[from] == from ? to : previous[from], to);
        link(to, next[from] == from ? to : next[from]);
        byPair.put(pairAt(to), (long) count(pairAt(to)) << 32 | to);
    }

    @Override
    protected void adopt(int place) {
        long known = byPair.get(pairAt(place));
        if (known == 0) {
            link(place, place);
        } else {
            link(place, next[(int) known]);
            link((int) known, place);
        }
        byPair.put(pairAt(place), ((known >> 32) + 1) << 32 | place);
    }
}
