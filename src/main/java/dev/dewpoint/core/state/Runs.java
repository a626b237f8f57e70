package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Ascending columns, each with a count that may be negative: a sorted list, or a change to one. */
public final class Runs {
    private int[] columns = new int[16];
    private int[] counts = new int[16];
    private int size;
    private final IntArrayList unpacked = new IntArrayList();

    public int size() {
        return size;
    }

    public int column(int run) {
        return columns[run];
    }

    public int count(int run) {
        return counts[run];
    }

    public void clear() {
        size = 0;
    }

    /** Room for a list that is on its way to or from runs. */
    IntArrayList unpacked() {
        return unpacked;
    }

    /** Each column as often as it counts. */
    IntArrayList unpack() {
        unpacked.clear();
        for (int run = 0; run < size; run++) {
            for (int left = counts[run]; left > 0; left--) {
                unpacked.add(columns[run]);
            }
        }
        return unpacked;
    }

    /** Appends a run, unless it is empty. */
    public void add(int column, int count) {
        if (count != 0) {
            if (size == columns.length) {
                columns = Arrays.copyOf(columns, 2 * size);
                counts = Arrays.copyOf(counts, 2 * size);
            }
            columns[size] = column;
            counts[size++] = count;
        }
    }

    /** Each column is written as its gap to the last; a count of 1, the usual one, takes a single bit. */
    public void write(ByteWriter out) {
        out.unsigned(size);
        int previous = 0;
        for (int run = 0; run < size; run++) {
            out.unsigned((long) (columns[run] - previous) << 1 | (counts[run] == 1 ? 0 : 1));
            if (counts[run] != 1) {
                out.signed(counts[run]);
            }
            previous = columns[run];
        }
    }

    public Runs read(ByteReader in) {
        clear();
        int column = 0;
        for (int left = in.index(); left > 0; left--) {
            long head = in.unsigned();
            column += (int) (head >> 1);
            add(column, (head & 1) == 0 ? 1 : (int) in.signed());
        }
        return this;
    }
}
