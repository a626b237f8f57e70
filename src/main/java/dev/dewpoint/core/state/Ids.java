package dev.dewpoint.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.ByteWriter;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the slot of an id, and the id of a slot. A short ASCII id is its own key, and any other has a hash and a text. */
public final class Ids {
    private static final int SHORT_CHARS = 9;
    private static final int BUCKET_PAGE_BITS = 16;

    /** A bucket is the two halves of a key, and its slot plus 1. */
    private static final int BUCKET = 3;

    private final Space space;
    private final Pages keys;

    private final Blobs texts;

    private Pages buckets;
    private int capacity = 8;
    private int count;

    public Ids(Space space) {
        this.space = space;
        keys = Pages.bySlot(space, 2);
        texts = new Blobs(space, false);
        buckets = new Pages(space, BUCKET_PAGE_BITS, false);
    }

    /** The slot of {@code id}, or -1. */
    public int find(String id) {
        return slotIn(probe(keyOf(id), id));
    }

    /** Where the search for {@code id} begins. */
    int homeOf(String id) {
        return home(keyOf(id));
    }

    /** Pulls that bucket into the cache. The caller must keep the result, or the compiler drops the load. */
    int touch(int home) {
        return buckets.get((long) BUCKET * home);
    }

    public @Nullable String at(int slot) {
        long key = longAt(keys, 2L * slot);
        if (key >= 0) {
            return key == 0 ? null : new String(unpack(key), UTF_8);
        }
        return new String(texts.get(slot), UTF_8);
    }

    /** Writes the ids of {@code slots[from..to)} as texts, without making a string of any. */
    void write(int[] slots, int from, int to, ByteWriter out) {
        long[] found = new long[to - from];
        Arrays.setAll(found, at -> longAt(keys, 2L * slots[from + at]));
        for (int at = 0; at < found.length; at++) {
            out.bytes(found[at] < 0 ? texts.get(slots[from + at]) : unpack(found[at]));
        }
    }

    /** For an empty slot. */
    public void put(int slot, String id) {
        long key = keyOf(id);
        if (5L * count >= 4L * capacity - 5) {
            rehash(capacity + capacity / 2);
        }
        int bucket = probe(key, id);
        count += slotIn(bucket) < 0 ? 1 : 0;
        fill(buckets, bucket, key, slot);
        setLong(keys, 2L * slot, key);
        if (key < 0) {
            texts.set(slot, id.getBytes(UTF_8));
        }
    }

    /** Empties a slot. While a journal is read, its id may already have moved on to another. */
    public void remove(int slot) {
        long key = longAt(keys, 2L * slot);
        if (key == 0) {
            return;
        }
        int gap = home(key);
        while (slotIn(gap) >= 0 && slotIn(gap) != slot) {
            gap = next(gap);
        }
        if (slotIn(gap) == slot) {
            for (int at = next(gap); slotIn(at) >= 0; at = next(at)) {
                long moving = longAt(buckets, (long) BUCKET * at);
                if (Math.floorMod(at - home(moving), capacity) >= Math.floorMod(at - gap, capacity)) {
                    fill(buckets, gap, moving, slotIn(at));
                    gap = at;
                }
            }
            fill(buckets, gap, 0, -1);
            count--;
        }
        setLong(keys, 2L * slot, 0);
        texts.set(slot, null);
        if (count < capacity / 8) {
            rehash(capacity / 2 + 8);
        }
    }

    /** The bucket that has the id, or would have it. */
    private int probe(long key, String id) {
        for (int at = home(key); ; at = next(at)) {
            long found = longAt(buckets, (long) BUCKET * at);
            if (found == 0 || (found == key && (key > 0 || Arrays.equals(texts.get(slotIn(at)), id.getBytes(UTF_8))))) {
                return at;
            }
        }
    }

    private void rehash(int wanted) {
        Pages old = buckets;
        int oldCapacity = capacity;
        buckets = new Pages(space, BUCKET_PAGE_BITS, false);
        capacity = wanted;
        for (long from = 0; from < (long) BUCKET * oldCapacity; from += BUCKET) {
            long key = longAt(old, from);
            if (key != 0) {
                int at = home(key);
                while (slotIn(at) >= 0) {
                    at = next(at);
                }
                fill(buckets, at, key, old.get(from + 2) - 1);
            }
        }
        old.clear();
    }

    private int slotIn(int bucket) {
        return buckets.get((long) BUCKET * bucket + 2) - 1;
    }

    private int home(long key) {
        return (int) ((HashCommon.murmurHash3(key) >>> 32) * capacity >>> 32);
    }

    private int next(int bucket) {
        return bucket + 1 == capacity ? 0 : bucket + 1;
    }

    private static void fill(Pages buckets, int bucket, long key, int slot) {
        setLong(buckets, (long) BUCKET * bucket, key);
        buckets.set((long) BUCKET * bucket + 2, slot + 1);
    }

    private static long longAt(Pages pages, long at) {
        return (long) pages.get(at) << 32 | Integer.toUnsignedLong(pages.get(at + 1));
    }

    private static void setLong(Pages pages, long at, long value) {
        pages.set(at, (int) (value >> 32));
        pages.set(at + 1, (int) value);
    }

    /** Seven bits a character where that fits, and otherwise a negative hash. Never 0. */
    private static long keyOf(String id) {
        long packed = 0;
        long hash = 0;
        boolean fits = !id.isEmpty() && id.length() <= SHORT_CHARS;
        for (int at = 0; at < id.length(); at++) {
            char next = id.charAt(at);
            fits &= next != 0 && next <= 127;
            packed = packed << 7 | next;
            hash = Long.rotateLeft((hash ^ next) * 0x9E3779B97F4A7C15L, 29);
        }
        return fits ? packed : hash | Long.MIN_VALUE;
    }

    private static byte[] unpack(long packed) {
        byte[] ascii = new byte[(Long.SIZE - Long.numberOfLeadingZeros(packed) + 6) / 7];
        for (int at = 0; at < ascii.length; at++) {
            ascii[ascii.length - 1 - at] = (byte) (packed >>> 7 * at & 127);
        }
        return ascii;
    }
}
