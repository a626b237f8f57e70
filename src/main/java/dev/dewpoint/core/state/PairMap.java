package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Entries under a key of two longs, in the places 0 to size - 1. The last moves into the place of one that is removed, so
 * memory and stored state shrink with the table. A subclass keeps its values by place.
 */
public abstract class PairMap extends Durable {
    private static final int MIN_CAPACITY = 16;

    private long[] pairs = {};
    private long[] tags = {};

    /** Open addressing: a place plus 1, or 0. */
    private int[] index = new int[1];

    private int size;

    /** While a journal is read: the places that hold an entry. */
    private final BitSet read = new BitSet();

    /** Makes the arrays of values this long. */
    protected abstract void resize(int capacity);

    /** The entry at {@code from} is now at {@code to}. */
    protected abstract void moved(int from, int to);

    /** The entry has been read from the store, with its value. */
    protected abstract void adopt(int place);

    protected void writeValue(int place, ByteWriter out) {}

    protected void readValue(int place, ByteReader in) {}

    /** Moves only what {@link #readValue} has read. */
    protected void moveValue(int from, int to) {}

    final int size() {
        return size;
    }

    final long pairAt(int place) {
        return pairs[place];
    }

    final long tagAt(int place) {
        return tags[place];
    }

    /** The place of a key, or -1. */
    final int find(long pair, long tag) {
        return size == 0 ? -1 : index[probe(pair, tag)] - 1;
    }

    /** For a key that it lacks. */
    final int insert(long pair, long tag) {
        if (size == pairs.length) {
            reserve(size + size / 2);
        }
        pairs[size] = pair;
        tags[size] = tag;
        index[probe(pair, tag)] = size + 1;
        changed(size);
        return size++;
    }

    final void removeAt(int place) {
        int mask = index.length - 1;
        int gap = probe(pairs[place], tags[place]);
        for (int at = (gap + 1) & mask; index[at] != 0; at = (at + 1) & mask) {
            if (((at - home(pairs[index[at] - 1], tags[index[at] - 1])) & mask) >= ((at - gap) & mask)) {
                index[gap] = index[at];
                gap = at;
            }
        }
        index[gap] = 0;
        if (place < --size) {
            index[probe(pairs[size], tags[size])] = place + 1;
            move(size, place);
            moved(size, place);
            changed(place);
        }
        changed(size);
        if (size < pairs.length / 4 && pairs.length > MIN_CAPACITY) {
            reserve(2 * size);
        }
    }

    private void move(int from, int to) {
        pairs[to] = pairs[from];
        tags[to] = tags[from];
        moveValue(from, to);
    }

    private void reserve(int wanted) {
        int capacity = Math.max(MIN_CAPACITY, wanted);
        pairs = Arrays.copyOf(pairs, capacity);
        tags = Arrays.copyOf(tags, capacity);
        resize(capacity);
        index = new int[HashCommon.arraySize(capacity, 0.75f)];
        for (int place = 0; place < size; place++) {
            index[probe(pairs[place], tags[place])] = place + 1;
        }
    }

    /** Where the index has the key, or would have it. */
    private int probe(long pair, long tag) {
        int at = home(pair, tag);
        while (index[at] != 0 && (pairs[index[at] - 1] != pair || tags[index[at] - 1] != tag)) {
            at = (at + 1) & (index.length - 1);
        }
        return at;
    }

    private int home(long pair, long tag) {
        return (int) HashCommon.mix(HashCommon.mix(pair) + tag) & (index.length - 1);
    }

    @Override
    protected final int keyCount() {
        return size;
    }

    @Override
    protected final long liveBytes() {
        return 28L * size;
    }

    @Override
    protected final void writeEntry(int place, ByteWriter out) {
        out.flag(place < size);
        if (place < size) {
            writeValue(place, out.unsigned(pairs[place]).unsigned(tags[place]));
        }
    }

    @Override
    protected final void readEntry(int place, ByteReader in) {
        read.set(place, in.flag());
        if (read.get(place)) {
            if (place >= pairs.length) {
                reserve(place + place / 2 + 1);
            }
            pairs[place] = in.unsigned();
            tags[place] = in.unsigned();
            readValue(place, in);
        }
    }

    @Override
    protected final void finishReading() {
        for (int place : Bits.drain(read)) {
            if (place != size) {
                // Format 1 left gaps.
                move(place, size);
                changedAll();
            }
            adopt(size++);
        }
        reserve(size);
    }
}
