package dev.dewpoint.base.math;

import java.util.BitSet;

/** What {@link BitSet} lacks. */
public final class Bits {
    private Bits() {}

    public static int[] toArray(BitSet bits) {
        int[] indices = new int[bits.cardinality()];
        int count = 0;
        for (int index = bits.nextSetBit(0); index >= 0; index = bits.nextSetBit(index + 1)) {
            indices[count++] = index;
        }
        return indices;
    }

    /** Empties the set, and returns what it held. */
    public static int[] drain(BitSet bits) {
        int[] indices = toArray(bits);
        bits.clear();
        return indices;
    }
}
