package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Packed;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** The {@link Packed} features of the owned nodes of one type. They are seldom read, so they are the first to leave the heap. */
final class Features {
    private final Lists lists;
    private int[] bits = {};

    Features(Space space) {
        lists = new Lists(space, true);
    }

    long values() {
        return lists.entries();
    }

    float[] get(int slot) {
        float[] values = new float[lists.size(slot)];
        lists.pool().read(lists.start(slot), values, 0, values.length);
        return values;
    }

    /** Returns false, and leaves {@code into} alone, where they are sparse. */
    boolean readDense(int slot, float[] into) {
        boolean dense = lists.size(slot) == into.length;
        if (dense) {
            lists.pool().read(lists.start(slot), into, 0, into.length);
        }
        return dense;
    }

    /** Pulls the start of each into the cache. The caller must keep the result, or the compiler drops the loads. */
    int touch(int[] slots, int from, int to) {
        long[] starts = new long[to - from];
        Arrays.setAll(starts, at -> lists.start(slots[from + at]));
        int sum = 0;
        for (long start : starts) {
            sum += lists.pool().get(start);
        }
        return sum;
    }

    void set(int slot, float[] values) {
        bits = IntArrays.grow(bits, values.length, 0);
        for (int at = 0; at < values.length; at++) {
            bits[at] = Float.floatToRawIntBits(values[at]);
        }
        lists.set(slot, bits, values.length);
    }
}
