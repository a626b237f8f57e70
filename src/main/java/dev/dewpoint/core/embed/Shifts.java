package dev.dewpoint.core.embed;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;

/** The nodes of one type whose sketch was replaced in this round, each with the squared distance that it moved. */
public final class Shifts {
    private int[] slots;
    private float[] distances;
    private int size;

    /** Of the {@code slots} whose distance is not negative. Takes over both arrays. */
    Shifts(int[] slots, float[] distances) {
        this.slots = slots;
        this.distances = distances;
        for (int at = 0; at < slots.length; at++) {
            if (distances[at] >= 0) {
                add(slots[at], distances[at]);
            }
        }
    }

    public int size() {
        return size;
    }

    public int slot(int index) {
        return slots[index];
    }

    public float squaredDistance(int index) {
        return distances[index];
    }

    void add(int slot, float squaredDistance) {
        if (size == slots.length) {
            slots = IntArrays.grow(slots, size + 1);
            distances = Arrays.copyOf(distances, slots.length);
        }
        slots[size] = slot;
        distances[size++] = squaredDistance;
    }

    BitSet slots() {
        BitSet set = new BitSet();
        for (int index = 0; index < size; index++) {
            set.set(slots[index]);
        }
        return set;
    }
}
