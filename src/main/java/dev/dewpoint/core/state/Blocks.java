package dev.dewpoint.core.state;

import java.util.BitSet;

/**
 * Gives out slots so that owned nodes and mirrors lie in different blocks. An array for the one kind then has no pages for
 * the other.
 */
final class Blocks {
    private static final int SMALLEST = 16;
    private static final int LARGEST = 1 << Pages.BLOCK_BITS;

    /** Each counts the other's blocks as taken. */
    private final Slots ofOwned = new Slots();

    private final Slots ofMirrors = new Slots();
    private int end;

    int take(boolean mirror) {
        Slots slots = mirror ? ofMirrors : ofOwned;
        if (slots.first() >= end) {
            open(mirror);
        }
        return slots.take();
    }

    void release(int slot, boolean mirror) {
        (mirror ? ofMirrors : ofOwned).set(slot, false);
    }

    /** Starts from slots that are in use already. A block goes to the kind of its first. */
    void restore(BitSet inUse, BitSet mirrors) {
        while (end < inUse.length()) {
            open(mirrors.get(inUse.nextSetBit(end)));
        }
        inUse.stream().forEach(slot -> {
            ofOwned.set(slot, true);
            ofMirrors.set(slot, true);
        });
    }

    private void open(boolean mirror) {
        for (int stop = end + Math.max(SMALLEST, Math.min(LARGEST, end)); end < stop; end++) {
            (mirror ? ofOwned : ofMirrors).set(end, true);
        }
    }
}
