package dev.dewpoint.embed;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/** The nodes of one type whose sketch was replaced in this round, each with the squared distance that it moved. */
public final class Shifts {
    private final IntArrayList slots = new IntArrayList();
    private final DoubleArrayList distances = new DoubleArrayList();

    public int size() {
        return slots.size();
    }

    public int slot(int index) {
        return slots.getInt(index);
    }

    public double squaredDistance(int index) {
        return distances.getDouble(index);
    }

    void add(int slot, double squaredDistance) {
        slots.add(slot);
        distances.add(squaredDistance);
    }

    void addAll(Shifts other) {
        slots.addAll(other.slots);
        distances.addAll(other.distances);
    }

    BitSet slots() {
        BitSet set = new BitSet();
        for (int index = 0; index < size(); index++) {
            set.set(slot(index));
        }
        return set;
    }
}
