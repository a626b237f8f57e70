package dev.dewpoint.core.state;

import dev.dewpoint.base.io.Refusal;

/**
 * A list of ints for each slot. The lists lie in one pool, each with a little room that follows from its length. One that
 * outgrows its room moves to the end, and the pool is repacked once a third of it lies fallow.
 */
final class Lists {
    private static final int POOL_PAGE_BITS = 16;

    /** A list starts at an even place, so that an unsigned int can hold half of that. */
    private static final long MAX_POOL = 1L << 33;

    private static final int LINE_INTS = 16;
    private static final int TOUCHED_INTS = 128;

    private final Space space;
    private final boolean cold;

    /** Per slot: half its start, and its size. */
    private final Pages heads;

    private final int[] copied = new int[256];

    private Pages pool;
    private int slots;
    private long used;
    private long rooms;
    private long entries;

    /** Without somewhere to put what they read, the compiler would drop the loads of {@link #touch}. */
    private int touched;

    Lists(Space space, boolean cold) {
        this.space = space;
        this.cold = cold;
        heads = Pages.bySlot(space, 2);
        pool = new Pages(space, POOL_PAGE_BITS, cold);
    }

    /** One more than the highest slot that has had a list. */
    int slots() {
        return slots;
    }

    long entries() {
        return entries;
    }

    int size(int slot) {
        return heads.get(2L * slot + 1);
    }

    /** Where the list lies in {@link #pool}, until the next change. */
    long start(int slot) {
        return 2 * Integer.toUnsignedLong(heads.get(2L * slot));
    }

    /** Pulls the starts of these lists into the cache. Loads that do not wait for each other take the time of one. */
    void touch(int[] wanted, int from, int to) {
        long[] starts = new long[to - from];
        for (int at = 0; at < starts.length; at++) {
            starts[at] = start(wanted[from + at]);
        }
        int sum = 0;
        for (long start : starts) {
            sum += pool.get(start);
        }
        for (int at = 0; at < starts.length; at++) {
            int size = Math.min(TOUCHED_INTS, size(wanted[from + at]));
            for (int place = size - 1; place > 0; place -= LINE_INTS) {
                sum += pool.get(starts[at] + place);
            }
        }
        touched += sum;
    }

    Pages pool() {
        return pool;
    }

    int[] get(int slot) {
        int[] values = new int[size(slot)];
        pool.read(start(slot), values, 0, values.length);
        return values;
    }

    void set(int slot, int[] values, int count) {
        replaceFrom(slot, 0, values, count);
    }

    /** Keeps the first {@code kept} of a list, and lets the first {@code count} of {@code values} follow them. */
    void replaceFrom(int slot, int kept, int[] values, int count) {
        int old = size(slot);
        int size = kept + count;
        if (old == 0 && size == 0) {
            return;
        }
        if (used - rooms > rooms / 2 + slots + (1 << POOL_PAGE_BITS)) {
            repack();
        }
        if (roomFor(size) > roomFor(old)) {
            long from = start(slot);
            copy(pool, from, place(slot, size), kept);
        }
        pool.write(start(slot) + kept, values, 0, count);
        heads.set(2L * slot + 1, size);
        slots = Math.max(slots, slot + 1);
        rooms += roomFor(size) - roomFor(old);
        entries += size - old;
    }

    /** Makes lists of these sizes, to be filled through {@link #pool}. */
    void layOut(int[] sizes) {
        clear();
        for (int slot = 0; slot < sizes.length; slot++) {
            if (sizes[slot] > 0) {
                place(slot, sizes[slot]);
                heads.set(2L * slot + 1, sizes[slot]);
                entries += sizes[slot];
            }
        }
        slots = sizes.length;
        rooms = used;
        pool.reserve(0, used);
    }

    void clear() {
        heads.clear();
        pool.clear();
        slots = 0;
        used = 0;
        rooms = 0;
        entries = 0;
    }

    private long place(int slot, int size) {
        long start = used;
        used += roomFor(size);
        if (used > MAX_POOL) {
            throw new Refusal("one shard has too many features of a type, or edges of a relation; raise partitions");
        }
        heads.set(2L * slot, (int) (start / 2));
        return start;
    }

    private void repack() {
        Pages old = pool;
        pool = new Pages(space, POOL_PAGE_BITS, cold);
        used = 0;
        for (int slot = 0; slot < slots; slot++) {
            int size = size(slot);
            if (size > 0) {
                long from = start(slot);
                copy(old, from, place(slot, size), size);
            }
        }
        old.clear();
    }

    private void copy(Pages source, long from, long to, int count) {
        for (int done = 0; done < count; done += copied.length) {
            int length = Math.min(copied.length, count - done);
            source.read(from + done, copied, 0, length);
            pool.write(to + done, copied, 0, length);
        }
    }

    /** Even, and at most a quarter more than the size. A power of two needs no more. */
    private static int roomFor(int size) {
        int step = Math.max(2, Integer.highestOneBit(size) >> 2);
        return (size + step - 1) & -step;
    }
}
