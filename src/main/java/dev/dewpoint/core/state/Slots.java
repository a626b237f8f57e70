package dev.dewpoint.core.state;

import java.util.BitSet;

/** The one allocator of dense numbers: it finds the lowest that is not in use. */
public final class Slots {
    private final BitSet taken = new BitSet();
    private int noneBelow;

    public int first() {
        noneBelow = taken.nextClearBit(noneBelow);
        return noneBelow;
    }

    /** Takes the first. */
    public int take() {
        taken.set(first());
        return noneBelow;
    }

    public void set(int slot, boolean inUse) {
        taken.set(slot, inUse);
        noneBelow = inUse ? noneBelow : Math.min(noneBelow, slot);
    }

    public int count() {
        return taken.cardinality();
    }

    public void clear() {
        taken.clear();
        noneBelow = 0;
    }
}
