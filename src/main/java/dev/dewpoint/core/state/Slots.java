package dev.dewpoint.core.state;

import java.util.BitSet;

/** Finds the lowest slot that is not in use. */
final class Slots {
    private final BitSet taken = new BitSet();
    private int noneBelow;

    int first() {
        noneBelow = taken.nextClearBit(noneBelow);
        return noneBelow;
    }

    void set(int slot, boolean inUse) {
        taken.set(slot, inUse);
        noneBelow = inUse ? noneBelow : Math.min(noneBelow, slot);
    }
}
