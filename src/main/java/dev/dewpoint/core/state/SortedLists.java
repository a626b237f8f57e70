package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * A sparse matrix of counts: per row, the ascending columns, each repeated as often as it counts. It serves for the
 * edges between nodes and between clusters, as most counts are 1 in both. The rows lie in one array, each with a little
 * room; one that outgrows its room moves to the end, and the array is repacked when that is reached.
 */
public final class SortedLists extends Durable {
    private static final int MAX_POOL = Integer.MAX_VALUE - 16;

    private final Runs buffer = new Runs();
    private int[] pool = {};
    private int[] starts = {};
    private int[] sizes = {};
    private int[] rooms = {};
    private int[] merged = {};
    private int rows;
    private int used;
    private long entries;

    /** The array that holds the rows. Any change may replace it. */
    public int[] pool() {
        return pool;
    }

    public int start(int row) {
        return row < rows ? starts[row] : 0;
    }

    public int size(int row) {
        return row < rows ? sizes[row] : 0;
    }

    /** One more than the highest row. */
    public int rows() {
        return rows;
    }

    public long entries() {
        return entries;
    }

    public int count(int row, int column) {
        int end = start(row) + size(row);
        int first = lowerBound(start(row), end, column);
        return first == end || pool[first] != column ? 0 : lowerBound(first, end, column + 1) - first;
    }

    public Runs runs(int row, Runs into) {
        into.clear();
        for (int at = start(row), end = at + size(row); at < end; ) {
            int first = at;
            do {
                at++;
            } while (at < end && pool[at] == pool[first]);
            into.add(pool[first], at - first);
        }
        return into;
    }

    /** Adds {@code change} to a row. No count falls below zero. */
    public void add(int row, Runs change) {
        ByteWriter patch = patch(row);
        if (patch != null) {
            change.write(patch);
        }
        extendTo(row);
        if (change.size() == 0) {
            return;
        }
        int end = starts[row] + sizes[row];
        int at = lowerBound(starts[row], end, change.column(0));
        int untouched = at - starts[row];
        int length = 0;
        for (int run = 0; run < change.size(); run++) {
            int column = change.column(run);
            int count = change.count(run);
            int next = lowerBound(at, end, column);
            merged = IntArrays.grow(merged, length + next - at + Math.max(0, count));
            if (next > at) {
                System.arraycopy(pool, at, merged, length, next - at);
                length += next - at;
            }
            for (at = next; count < 0 && at < end && pool[at] == column; count++) {
                at++;
            }
            for (; count > 0; count--) {
                merged[length++] = column;
            }
        }
        int rest = end - at;
        int restOffset = at - starts[row];
        int size = untouched + length + rest;
        makeRoom(row, size);
        System.arraycopy(pool, starts[row] + restOffset, pool, starts[row] + untouched + length, rest);
        System.arraycopy(merged, 0, pool, starts[row] + untouched, length);
        entries += size - sizes[row];
        sizes[row] = size;
    }

    /** Empties every row, and prepares for about {@code expected} entries. */
    public void clear(long expected) {
        Arrays.fill(starts, 0);
        Arrays.fill(sizes, 0);
        Arrays.fill(rooms, 0);
        used = 0;
        entries = 0;
        if (pool.length < expected + expected / 8) {
            pool = new int[(int) Math.min(MAX_POOL, expected + expected / 8)];
        }
        changedAll();
    }

    /** Becomes the transpose of {@code other}, by counting sort. */
    void transpose(SortedLists other, int rowCount) {
        int[] counts = new int[rowCount];
        for (int row = 0; row < other.rows; row++) {
            for (int at = other.starts[row], end = at + other.sizes[row]; at < end; at++) {
                counts[other.pool[at]]++;
            }
        }
        int[] next = layOut(counts);
        for (int row = 0; row < other.rows; row++) {
            for (int at = other.starts[row], end = at + other.sizes[row]; at < end; at++) {
                pool[next[other.pool[at]]++] = row;
            }
        }
    }

    /** Takes the given cells with their columns unsorted, which is good for {@link #transpose} only. */
    void scatter(int[] rowOf, int[] columnOf, int rowCount) {
        int[] counts = new int[rowCount];
        for (int row : rowOf) {
            counts[row]++;
        }
        int[] next = layOut(counts);
        for (int cell = 0; cell < rowOf.length; cell++) {
            pool[next[rowOf[cell]]++] = columnOf[cell];
        }
    }

    private int[] layOut(int[] counts) {
        rows = counts.length;
        sizes = counts;
        rooms = counts.clone();
        starts = new int[rows];
        used = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = used;
            used += counts[row];
        }
        entries = used;
        pool = pool.length >= used ? pool : new int[used];
        changedAll();
        return starts.clone();
    }

    private void extendTo(int row) {
        rows = Math.max(rows, row + 1);
        starts = IntArrays.grow(starts, rows);
        sizes = IntArrays.grow(sizes, rows);
        rooms = IntArrays.grow(rooms, rows);
    }

    private void makeRoom(int row, int size) {
        if (size > rooms[row]) {
            int room = roomFor(size);
            if (room > pool.length - used) {
                repack(room);
            }
            System.arraycopy(pool, starts[row], pool, used, sizes[row]);
            starts[row] = used;
            rooms[row] = room;
            used += room;
        }
    }

    private void repack(int extra) {
        long needed = extra + entries + entries / 8;
        if (needed > MAX_POOL) {
            throw new Refusal("one shard has too many edges of one relation; raise partitions");
        }
        // The spare part also pays for the pass over the rows, however many are empty.
        int[] packed = new int[(int) Math.min(MAX_POOL, needed + needed / 3 + rows / 4)];
        used = 0;
        for (int row = 0; row < rows; row++) {
            System.arraycopy(pool, starts[row], packed, used, sizes[row]);
            starts[row] = used;
            rooms[row] = roomFor(sizes[row]);
            used += rooms[row];
        }
        pool = packed;
    }

    private static int roomFor(int size) {
        return size + size / 8;
    }

    private int lowerBound(int from, int to, int column) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (pool[middle] < column) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    protected int keyCount() {
        return rows;
    }

    @Override
    protected long liveBytes() {
        return 4L * rows + 2 * entries;
    }

    @Override
    protected void writeEntry(int row, ByteWriter out) {
        runs(row, buffer).write(out);
    }

    @Override
    protected void readEntry(int row, ByteReader in) {
        extendTo(row);
        entries -= sizes[row];
        sizes[row] = 0;
        readPatch(row, in);
    }

    @Override
    protected void readPatch(int row, ByteReader in) {
        add(row, buffer.read(in));
    }
}
