package dev.dewpoint.core.embed;

import dev.dewpoint.core.state.SlotSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

/** The nodes of one type whose sketch was replaced in this round, each with the squared distance that it moved. */
public final class Shifts {
    private final int[] slots;
    private final float[] distances;

    private final BitSet reached = new BitSet();

    /** Of the {@code slots} whose distance is not negative. Takes over both arrays. {@code gainedMark} is by position. */
    Shifts(int[] slots, float[] distances, IntPredicate gainedMark) {
        int size = 0;
        for (int at = 0; at < slots.length; at++) {
            if (distances[at] >= 0) {
                slots[size] = slots[at];
                reached.set(size, gainedMark.test(at));
                distances[size++] = distances[at];
            }
        }
        this.slots = size == slots.length ? slots : Arrays.copyOf(slots, size);
        this.distances = distances;
    }

    public int size() {
        return slots.length;
    }

    public int slot(int index) {
        return slots[index];
    }

    public float squaredDistance(int index) {
        return distances[index];
    }

    /** Whether it has gained its mark. */
    boolean isNewlyReached(int index) {
        return reached.get(index);
    }

    /** Not to be changed. */
    int[] slotArray() {
        return slots;
    }

    SlotSet slots() {
        BitSet set = new BitSet();
        for (int slot : slots) {
            set.set(slot);
        }
        return new SlotSet(set);
    }
}
