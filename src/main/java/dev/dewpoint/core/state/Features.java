package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Packed;
import it.unimi.dsi.fastutil.ints.IntArrays;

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

    void touch(int[] slots, int from, int to) {
        lists.touch(slots, from, to);
    }

    void set(int slot, float[] values) {
        bits = IntArrays.grow(bits, values.length, 0);
        for (int at = 0; at < values.length; at++) {
            bits[at] = Float.floatToRawIntBits(values[at]);
        }
        lists.set(slot, bits, values.length);
    }
}
