package dev.dewpoint.core.state;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array of ints that is zero until written, and takes room only where it has been. Each page lies on the heap or in
 * the {@link Space}'s file. Several threads may write to different places that have been {@linkplain #reserve reserved}.
 */
public final class Pages {
    /** An array by slot has a page for each block of this many. Owned nodes and mirrors have different blocks. */
    static final int BLOCK_BITS = 12;

    private static final int[] ELSEWHERE = {};

    private final Space space;
    private final boolean cold;
    private final int bits;
    private final int mask;
    private int[][] heap = {};
    private @Nullable Mapped[] mapped = {};
    private boolean spilled;

    private record Mapped(ByteBuffer bytes, IntBuffer ints, FloatBuffer floats) {}

    /** A page has 2 to the power of {@code bits} ints. {@code cold} ones are seldom read, and leave the heap first. */
    Pages(Space space, int bits, boolean cold) {
        this.space = space;
        this.cold = cold;
        this.bits = bits;
        mask = (1 << bits) - 1;
    }

    /** For {@code width} ints a slot, which is a power of two. */
    public static Pages bySlot(Space space, int width) {
        return new Pages(space, BLOCK_BITS + Integer.numberOfTrailingZeros(width), false);
    }

    public int get(long at) {
        int page = (int) (at >>> bits);
        int place = (int) at & mask;
        if (page >= heap.length) {
            return 0;
        }
        int[] values = heap[page];
        if (place < values.length) {
            return values[place];
        }
        Mapped far = mapped[page];
        return far == null ? 0 : far.ints().get(place);
    }

    public void set(long at, int value) {
        int page = (int) (at >>> bits);
        int place = (int) at & mask;
        if (page < heap.length && place < heap[page].length) {
            heap[page][place] = value;
        } else {
            setSlowly(page, place, value);
        }
    }

    /** Replaces each of the first {@code count} positions by the value there. */
    public void lookUp(int[] positions, int count) {
        for (int at = 0; at < count; at++) {
            positions[at] = get(positions[at]);
        }
    }

    void read(long at, int[] into, int from, int count) {
        for (int done = 0, length; done < count; done += length) {
            int page = (int) ((at + done) >>> bits);
            int place = (int) (at + done) & mask;
            length = Math.min(count - done, mask + 1 - place);
            Mapped far = spilled ? mapped[page] : null;
            if (far == null) {
                System.arraycopy(heap[page], place, into, from + done, length);
            } else {
                far.ints().get(place, into, from + done, length);
            }
        }
    }

    void write(long at, int[] values, int from, int count) {
        for (int done = 0, length; done < count; done += length) {
            int page = (int) ((at + done) >>> bits);
            int place = (int) (at + done) & mask;
            length = Math.min(count - done, mask + 1 - place);
            Mapped far = reach(page, place + length);
            if (far == null) {
                System.arraycopy(values, from + done, heap[page], place, length);
            } else {
                far.ints().put(place, values, from + done, length);
            }
        }
    }

    /** Of ints that are the bits of floats. */
    void read(long at, float[] into, int from, int count) {
        for (int done = 0, length; done < count; done += length) {
            int page = (int) ((at + done) >>> bits);
            int place = (int) (at + done) & mask;
            length = Math.min(count - done, mask + 1 - place);
            Mapped far = mapped[page];
            if (far == null) {
                int[] values = heap[page];
                for (int next = 0; next < length; next++) {
                    into[from + done + next] = Float.intBitsToFloat(values[place + next]);
                }
            } else {
                far.floats().get(place, into, from + done, length);
            }
        }
    }

    /** Makes room for these places. Only such can be read in bulk. */
    public void reserve(long at, long count) {
        for (long next = at; next < at + count; next = (next | mask) + 1) {
            reach((int) (next >>> bits), (int) Math.min(mask + 1, (next & mask) + at + count - next));
        }
    }

    /** The room that it takes. */
    long bytes() {
        return IntStream.range(0, heap.length)
                .mapToLong(page -> (long) Integer.BYTES * (mapped[page] == null ? heap[page].length : mask + 1))
                .sum();
    }

    /** Every page, for a kernel; null once any has left the heap. */
    int @Nullable [][] onHeap() {
        return spilled ? null : heap;
    }

    /** Gives all its room back. */
    public void clear() {
        for (int page = 0; page < heap.length; page++) {
            Mapped far = mapped[page];
            if (far != null) {
                space.unmap(far.bytes());
            } else if (page > 0 && heap[page].length > 0) {
                space.giveBack(heap[page]);
            }
        }
        heap = new int[0][];
        mapped = new Mapped[0];
        spilled = false;
    }

    private void setSlowly(int page, int place, int value) {
        Mapped far = reach(page, place + 1);
        if (far == null) {
            heap[page][place] = value;
        } else {
            far.ints().put(place, value);
        }
    }

    /** Makes the page at least this long, and returns it if it is mapped. */
    private @Nullable Mapped reach(int page, int length) {
        if (page >= heap.length) {
            int old = heap.length;
            heap = Arrays.copyOf(heap, page + page / 2 + 1);
            mapped = Arrays.copyOf(mapped, heap.length);
            Arrays.fill(heap, old, heap.length, ELSEWHERE);
        }
        if (heap[page].length < length && mapped[page] == null) {
            // The first grows by steps, as most arrays of a small graph need little.
            int[] near =
                    page == 0 ? Arrays.copyOf(heap[0], Math.min(mask + 1, 2 * length)) : space.take(mask + 1, cold);
            if (near != null) {
                heap[page] = near;
            } else {
                ByteBuffer bytes = space.map(Integer.BYTES << bits);
                mapped[page] = new Mapped(bytes, bytes.asIntBuffer(), bytes.asFloatBuffer());
                spilled = true;
            }
        }
        return mapped[page];
    }
}
