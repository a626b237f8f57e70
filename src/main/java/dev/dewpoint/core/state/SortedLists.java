package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** The one form of {@link Adjacency}: between nodes and, as most counts are 1 there too, between rows. */
public final class SortedLists extends Durable implements Adjacency {
    /** A list that is shorter is merged whole, which is quicker than looking for where the change begins. */
    private static final int SHORT = 64;

    private final Lists lists;
    private final Runs buffer = new Runs();
    private int[] tail = {};
    private int[] merged = {};

    public SortedLists(Space space) {
        lists = new Lists(space, false);
    }

    @Override
    public int slots() {
        return lists.slots();
    }

    @Override
    public long entries() {
        return lists.entries();
    }

    @Override
    public int size(int slot) {
        return lists.size(slot);
    }

    @Override
    public int get(int slot, int index) {
        return lists.pool().get(lists.start(slot) + index);
    }

    @Override
    public void touch(int[] slots, int from, int to) {
        lists.touch(slots, from, to);
    }

    @Override
    public void gather(int[] slots, int from, int to, IntArrayList into) {
        Pages pool = lists.pool();
        int end = into.size();
        int total = end;
        int touched = 0;
        // In a tight loop of its own, so that the cache misses overlap.
        for (int at = from; at < to; at++) {
            total += lists.size(slots[at]);
            touched += pool.get(lists.start(slots[at]));
        }
        into.size(total + 1);
        into.set(total, touched);
        into.size(total);
        for (int at = from; at < to; at++) {
            int size = lists.size(slots[at]);
            pool.read(lists.start(slots[at]), into.elements(), end, size);
            end += size;
        }
    }

    @Override
    public IntArrayList read(int slot, IntArrayList into) {
        into.size(size(slot));
        lists.pool().read(lists.start(slot), into.elements(), 0, into.size());
        return into;
    }

    @Override
    public Runs runs(int slot, Runs into) {
        IntArrayList list = read(slot, into.unpacked());
        int[] neighbours = list.elements();
        into.clear();
        for (int at = 0; at < list.size(); ) {
            int first = at;
            do {
                at++;
            } while (at < list.size() && neighbours[at] == neighbours[first]);
            into.add(neighbours[first], at - first);
        }
        return into;
    }

    @Override
    public int count(int slot, int neighbour) {
        int size = size(slot);
        long start = lists.start(slot);
        int first = lowerBound(start, 0, size, neighbour);
        return first == size || lists.pool().get(start + first) != neighbour
                ? 0
                : lowerBound(start, first, size, neighbour + 1) - first;
    }

    /** Adds {@code change} to a list. No count falls below zero. */
    public void add(int slot, Runs change) {
        ByteWriter patch = patch(slot);
        if (patch != null) {
            change.write(patch);
        }
        if (change.size() == 0) {
            return;
        }
        int size = size(slot);
        long start = lists.start(slot);
        int kept = size < SHORT ? 0 : lowerBound(start, 0, size, change.column(0));
        int end = size - kept;
        tail = IntArrays.grow(tail, end, 0);
        lists.pool().read(start + kept, tail, 0, end);
        int at = 0;
        int length = 0;
        for (int run = 0; run < change.size(); run++) {
            int neighbour = change.column(run);
            int count = change.count(run);
            merged = IntArrays.grow(merged, length + end - at + Math.max(0, count));
            while (at < end && tail[at] < neighbour) {
                merged[length++] = tail[at++];
            }
            for (; count < 0 && at < end && tail[at] == neighbour; count++) {
                at++;
            }
            for (; count > 0; count--) {
                merged[length++] = neighbour;
            }
        }
        System.arraycopy(tail, at, merged, length, end - at);
        lists.replaceFrom(slot, kept, merged, length + end - at);
    }

    public void clear() {
        lists.clear();
        changedAll();
    }

    /** Becomes the transpose of {@code other}, by counting sort. */
    void transpose(SortedLists other, int slotCount) {
        int[] sizes = new int[slotCount];
        IntArrayList list = new IntArrayList();
        for (int slot = 0; slot < other.slots(); slot++) {
            int[] neighbours = other.read(slot, list).elements();
            for (int at = 0; at < list.size(); at++) {
                sizes[neighbours[at]]++;
            }
        }
        int[] next = layOut(sizes);
        Pages pool = lists.pool();
        for (int slot = 0; slot < other.slots(); slot++) {
            int[] neighbours = other.read(slot, list).elements();
            for (int at = 0; at < list.size(); at++) {
                pool.set(Integer.toUnsignedLong(next[neighbours[at]]++), slot);
            }
        }
    }

    /** Takes these pairs in their order. The lists are then not sorted, so they can be read but not changed. */
    void scatter(int[] slots, int[] neighbours, int slotCount) {
        int[] sizes = new int[slotCount];
        for (int slot : slots) {
            sizes[slot]++;
        }
        int[] next = layOut(sizes);
        Pages pool = lists.pool();
        for (int pair = 0; pair < slots.length; pair++) {
            pool.set(Integer.toUnsignedLong(next[slots[pair]]++), neighbours[pair]);
        }
    }

    /** Turns each size into the start of its list. */
    private int[] layOut(int[] sizes) {
        lists.layOut(sizes);
        changedAll();
        for (int slot = 0; slot < sizes.length; slot++) {
            sizes[slot] = (int) lists.start(slot);
        }
        return sizes;
    }

    private int lowerBound(long start, int from, int to, int neighbour) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (lists.pool().get(start + middle) < neighbour) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    protected int keyCount() {
        return slots();
    }

    @Override
    protected long liveBytes() {
        return 4L * slots() + 2 * entries();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        runs(slot, buffer).write(out);
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        IntArrayList list = buffer.read(in).unpack();
        lists.set(slot, list.elements(), list.size());
    }

    @Override
    protected void readPatch(int slot, ByteReader in) {
        add(slot, buffer.read(in));
    }
}
