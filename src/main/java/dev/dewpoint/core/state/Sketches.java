package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.store.Durable;
import java.util.Arrays;
import java.util.BitSet;

/** A {@link Sketch} for every slot of one node type; zero for a node that does not exist. */
public final class Sketches extends Durable {
    private static final int[] ZERO = new int[Sketch.WORDS];

    private final Nodes nodes;
    private final Pages words;
    private final int[] buffer = new int[Sketch.WORDS];
    /** While a journal is read. To clear any other would make pages for mirrors. */
    private final BitSet filled = new BitSet();

    private int size;

    public Sketches(Nodes nodes, Space space) {
        this.nodes = nodes;
        words = Pages.bySlot(space, Sketch.WORDS);
    }

    /** Makes room for the nodes so far. Several threads may then write the sketches of different slots. */
    public void fit(boolean withMirrors) {
        size = Math.max(size, nodes.size());
        nodes.reserve(words, Sketch.WORDS, withMirrors);
    }

    /** Whether it has neither been read from a checkpoint, nor had a node. */
    public boolean isEmpty() {
        return size == 0;
    }

    /** Whether a training node is, or lately was, within reach. */
    public boolean isMarked(int slot) {
        return Sketch.marks(words.get((slot + 1L) * Sketch.WORDS - 1));
    }

    /** Copies the sketches of {@code slots[from..to)} to the start of {@code into}. */
    public void gather(int[] slots, int from, int to, int[] into) {
        int[][] pages = words.onHeap();
        if (pages != null) {
            Sketch.gather(pages, Pages.BLOCK_BITS, slots, from, to, into);
            return;
        }
        for (int at = from; at < to; at++) {
            // In a tight loop of its own, so that the cache misses overlap.
            into[(at - from) * Sketch.WORDS] = words.get((long) slots[at] * Sketch.WORDS);
        }
        for (int at = from; at < to; at++) {
            read(slots[at], into, at - from);
        }
    }

    /** Copies one to the {@code place} of {@code into}. */
    public void read(int slot, int[] into, int place) {
        words.read((long) slot * Sketch.WORDS, into, place * Sketch.WORDS, Sketch.WORDS);
    }

    public void write(int slot, int[] from, int place) {
        words.write((long) slot * Sketch.WORDS, from, place * Sketch.WORDS, Sketch.WORDS);
    }

    public void clear(int slot) {
        write(slot, ZERO, 0);
    }

    /** Has the next checkpoint write these. */
    public void record(int[] slots) {
        Arrays.stream(slots).forEach(this::changed);
    }

    @Override
    protected int keyCount() {
        return size;
    }

    @Override
    protected long liveBytes() {
        return 4L * size + (long) Sketch.WIDTH * nodes.presentCount();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        // A mirror is sent its own again.
        out.flag(nodes.isPresent(slot));
        if (nodes.isPresent(slot)) {
            read(slot, buffer, 0);
            out.words(buffer, 0, Sketch.WORDS);
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        size = Math.max(size, slot + 1);
        if (in.flag()) {
            in.words(buffer, 0, Sketch.WORDS);
            write(slot, buffer, 0);
            filled.set(slot);
        } else if (filled.get(slot)) {
            clear(slot);
        }
    }
}
