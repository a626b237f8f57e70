package dev.dewpoint.core.state;

import dev.dewpoint.base.math.Bits;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Some slots, which never change. */
public final class SlotSet {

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

    /** Place by place. */
    public static List<SlotSet> plus(List<SlotSet> one, List<SlotSet> other) {
        return IntStream.range(0, one.size())
                .mapToObj(at -> {
                    BitSet both = one.get(at).toBits();
                    other.get(at).addTo(both);
                    return new SlotSet(both);
                })
                .toList();
    }
}
