package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** When each of some things expires. An edge is known by its pair and tag, and any other by its slot and 0. */
public final class Deadlines extends PairMap {
    public static final long NEVER = Long.MAX_VALUE;

    private long[] millis = {};

    /** A binary heap of places, and each place's position in it. */
    private int[] heap = {};

    private int[] positions = {};

    public record Key(long pair, long tag) {}

    public void set(long pair, long tag, long deadline) {
        int place = find(pair, tag);
        if (deadline == NEVER) {
            if (place >= 0) {
                remove(place);
            }
            return;
        }
        int position = place < 0 ? size() : positions[place];
        place = place < 0 ? insert(pair, tag) : place;
        millis[place] = deadline;
        changed(place);
        sift(place, position, size());
    }

    /** Gives, and forgets, those whose time has come. */
    public void expire(long watermark, Consumer<Key> sink) {
        while (size() > 0 && millis[heap[0]] <= watermark) {
            Key due = new Key(pairAt(heap[0]), tagAt(heap[0]));
            remove(heap[0]);
            sink.accept(due);
        }
    }

    /** Takes the deadlines of {@code other}, but for those whose pair {@code renumbering} makes negative. */
    public void copy(Deadlines other, LongUnaryOperator renumbering) {
        for (int place = 0; place < other.size(); place++) {
            long pair = renumbering.applyAsLong(other.pairAt(place));
            set(pair, other.tagAt(place), pair < 0 ? NEVER : other.millis[place]);
        }
    }

    private void remove(int place) {
        int last = size() - 1;
        if (positions[place] != last) {
            sift(heap[last], positions[place], last);
        }
        removeAt(place);
    }

    /** Puts {@code place} into the heap of {@code length}, starting at the vacant position {@code from}. */
    private void sift(int place, int from, int length) {
        int at = from;
        for (; at > 0 && millis[heap[(at - 1) / 2]] > millis[place]; at = (at - 1) / 2) {
            seat(heap[(at - 1) / 2], at);
        }
        for (int child = 2 * at + 1; child < length; child = 2 * at + 1) {
            child += child + 1 < length && millis[heap[child + 1]] < millis[heap[child]] ? 1 : 0;
            if (millis[heap[child]] >= millis[place]) {
                break;
            }
            seat(heap[child], at);
            at = child;
        }
        seat(place, at);
    }

    private void seat(int place, int position) {
        heap[position] = place;
        positions[place] = position;
    }

    @Override
    protected void resize(int capacity) {
        millis = Arrays.copyOf(millis, capacity);
        heap = Arrays.copyOf(heap, capacity);
        positions = Arrays.copyOf(positions, capacity);
    }

    @Override
    protected void moved(int from, int to) {
        seat(to, positions[from]);
    }

    @Override
    protected void adopt(int place) {
        sift(place, place, place + 1);
    }

    @Override
    protected void writeValue(int place, ByteWriter out) {
        out.signed(millis[place]);
    }

    @Override
    protected void readValue(int place, ByteReader in) {
        millis[place] = in.signed();
    }

    @Override
    protected void moveValue(int from, int to) {
        millis[to] = millis[from];
    }
}
