package dev.dewpoint.core.state;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** For each slot, its neighbours. One that several edges lead to is there as often. */
public interface Adjacency {
    /** One more than the highest slot that has had neighbours. */
    int slots();

    long entries();

    int size(int slot);

    /** The neighbour at {@code index}, which is below the size. */
    int get(int slot, int index);

    /** Makes the lists of {@code slots[from..to)} quick to read next. */
    void touch(int[] slots, int from, int to);

    /** Adds the neighbours of {@code slots[from..to)} to {@code into}, one list after another. */
    void gather(int[] slots, int from, int to, IntArrayList into);

    /** Fills {@code into} with the neighbours of one slot, and returns it. */
    IntArrayList read(int slot, IntArrayList into);

    /** How often a sorted list has this neighbour. */
    int count(int slot, int neighbour);

    /** Fills {@code into} with a list that is sorted, each neighbour once. */
    Runs runs(int slot, Runs into);
}
