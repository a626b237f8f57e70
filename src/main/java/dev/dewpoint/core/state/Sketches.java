package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.embed.Embedding;
import dev.dewpoint.core.store.Durable;
import java.util.Arrays;
import java.util.BitSet;

/** A {@link Sketch} for every slot of one node type; zero for a node that does not exist. */
public final class Sketches extends Durable {
    private int[] words = {};
    private int size;

    /** The array that holds the sketches. A new round may replace it. */
    public int[] words() {
        return words;
    }

    /** Whether a training node is, or lately was, within reach. */
    public boolean isMarked(int slot) {
        return Sketch.isMarked(words, slot);
    }

    void fit(NodeStore nodes) {
        extend(nodes.size(), nodes.capacity());
    }

    /** Takes a sketch that differs by more than {@code tolerance} or in its mark. Returns by how much, or else -1. */
    float replace(int slot, int[] fresh, int row, float tolerance) {
        float moved = Sketch.squaredDistance(fresh, row, words, slot) + Embedding.degreeGap(fresh, row, words, slot);
        if (moved <= tolerance && Sketch.isMarked(fresh, row) == isMarked(slot)) {
            return -1;
        }
        System.arraycopy(fresh, row * Sketch.WORDS, words, slot * Sketch.WORDS, Sketch.WORDS);
        return moved;
    }

    void clear(int slot) {
        Arrays.fill(words, slot * Sketch.WORDS, (slot + 1) * Sketch.WORDS, 0);
    }

    void record(BitSet slots) {
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            changed(slot);
        }
    }

    private void extend(int slots, int capacity) {
        size = Math.max(size, slots);
        if (words.length / Sketch.WORDS < size) {
            if (capacity > Integer.MAX_VALUE / Sketch.WORDS) {
                throw new Refusal("one shard has too many nodes of one type; raise partitions");
            }
            words = Arrays.copyOf(words, capacity * Sketch.WORDS);
        }
    }

    @Override
    protected int keyCount() {
        return size;
    }

    @Override
    protected long liveBytes() {
        return (Sketch.WIDTH + 4L) * size;
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        // Mirrors and nodes that are left out have no use for theirs.
        out.flag(isMarked(slot)).words(words, slot * Sketch.WORDS, isMarked(slot) ? Sketch.WORDS : 0);
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        extend(slot + 1, slot + slot / 2 + 16);
        clear(slot);
        in.words(words, slot * Sketch.WORDS, in.flag() ? Sketch.WORDS : 0);
    }
}
