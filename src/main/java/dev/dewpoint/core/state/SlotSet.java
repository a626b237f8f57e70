package dev.dewpoint.core.state;

import dev.dewpoint.base.math.Bits;
import java.util.BitSet;

/** Some slots, which never change. */
public final class SlotSet {
    public static final SlotSet EMPTY = new SlotSet(new BitSet());

    private final BitSet bits;

    /** Takes over {@code bits}. */
    public SlotSet(BitSet bits) {
        this.bits = bits;
    }

    public boolean contains(int slot) {
        return bits.get(slot);
    }

    public int size() {
        return bits.cardinality();
    }

    /** Ascending. */
    public int[] toArray() {
        return Bits.toArray(bits);
    }

    public BitSet toBits() {
        return (BitSet) bits.clone();
    }

    public void addTo(BitSet others) {
        others.or(bits);
    }

    public SlotSet plus(SlotSet other) {
        BitSet both = toBits();
        other.addTo(both);
        return new SlotSet(both);
    }
}
