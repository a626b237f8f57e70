package dev.dewpoint.core.state;

import dev.dewpoint.base.math.Sorting;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** A list of increments and decrements to the counts of pairs, one long each. */
public final class PairChanges {
    private final LongArrayList changes = new LongArrayList();

    public interface ListConsumer {
        void accept(int first, Runs seconds);
    }

    public void add(int first, int second, boolean increment) {
        changes.add((long) first << 32 | (long) second << 1 | (increment ? 1 : 0));
    }

    public int size() {
        return changes.size();
    }

    int first(int index) {
        return (int) (changes.getLong(index) >> 32);
    }

    int second(int index) {
        return (int) changes.getLong(index) >>> 1;
    }

    boolean isIncrement(int index) {
        return (changes.getLong(index) & 1) == 1;
    }

    /** Sorts the changes, and gives their net effect for each first of a pair. */
    public void forEachList(ListConsumer consumer) {
        Sorting.sort(changes.elements(), size());
        Runs runs = new Runs();
        for (int at = 0; at < size(); ) {
            int first = first(at);
            runs.clear();
            while (at < size() && first(at) == first) {
                int second = second(at);
                int net = 0;
                for (; at < size() && first(at) == first && second(at) == second; at++) {
                    net += isIncrement(at) ? 1 : -1;
                }
                runs.add(second, net);
            }
            if (runs.size() > 0) {
                consumer.accept(first, runs);
            }
        }
    }
}
