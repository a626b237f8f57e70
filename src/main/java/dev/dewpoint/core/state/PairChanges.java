package dev.dewpoint.core.state;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** A list of increments and decrements to the cells of a sparse matrix, one long each. */
public final class PairChanges {
    private final LongArrayList changes = new LongArrayList();

    public interface RowConsumer {
        void accept(int row, Runs runs);
    }

    public void add(int row, int column, boolean increment) {
        changes.add((long) row << 32 | (long) column << 1 | (increment ? 1 : 0));
    }

    public int size() {
        return changes.size();
    }

    public int row(int index) {
        return (int) (changes.getLong(index) >> 32);
    }

    public int column(int index) {
        return (int) changes.getLong(index) >>> 1;
    }

    public boolean isIncrement(int index) {
        return (changes.getLong(index) & 1) == 1;
    }

    /** Sorts the changes, and gives their net effect row by row. */
    public void forEachRow(RowConsumer consumer) {
        LongArrays.radixSort(changes.elements(), 0, size());
        Runs runs = new Runs();
        for (int at = 0; at < size(); ) {
            int row = row(at);
            runs.clear();
            while (at < size() && row(at) == row) {
                int column = column(at);
                int net = 0;
                for (; at < size() && row(at) == row && column(at) == column; at++) {
                    net += isIncrement(at) ? 1 : -1;
                }
                runs.add(column, net);
            }
            if (runs.size() > 0) {
                consumer.accept(row, runs);
            }
        }
    }
}
