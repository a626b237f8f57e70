package dev.dewpoint.core.state;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Some bytes for each slot, or none. */
public final class Blobs {
    /** The number of bytes, and then four of them to an int. */
    private final Lists lists;

    /** {@code cold} ones are seldom read, and leave the heap first. */
    public Blobs(Space space, boolean cold) {
        lists = new Lists(space, cold);
    }

    /** One more than the highest slot that has had any. */
    public int slots() {
        return lists.slots();
    }

    public long bytes() {
        return Integer.BYTES * lists.entries();
    }

    public boolean has(int slot) {
        return lists.size(slot) > 0;
    }

    /** For a slot that has some. */
    public byte[] get(int slot) {
        int[] words = lists.get(slot);
        byte[] bytes = new byte[words[0]];
        int whole = bytes.length / Integer.BYTES;
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(words, 1, whole);
        for (int at = whole * Integer.BYTES; at < bytes.length; at++) {
            bytes[at] = (byte) (words[1 + at / 4] >> 8 * (at & 3));
        }
        return bytes;
    }

    public void set(int slot, byte @Nullable [] bytes) {
        int[] words = new int[bytes == null ? 0 : 1 + (bytes.length + 3) / 4];
        if (bytes != null) {
            words[0] = bytes.length;
            int whole = bytes.length / Integer.BYTES;
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(words, 1, whole);
            for (int at = whole * Integer.BYTES; at < bytes.length; at++) {
                words[1 + at / 4] |= (bytes[at] & 0xFF) << 8 * (at & 3);
            }
        }
        lists.set(slot, words, words.length);
    }
}
