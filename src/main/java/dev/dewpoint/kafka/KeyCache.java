package dev.dewpoint.kafka;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The keys that checking a file has found, so that sending it need not parse it again. A block is missing if there was
 * no room for it, or if the file has changed since.
 */
final class KeyCache {
    private final Map<Fingerprint, Keys> blocks = new ConcurrentHashMap<>();
    private long freeBytes;

    record Fingerprint(long position, int length, long checksum) {
        static Fingerprint of(long position, byte[] block, int length) {
            CRC32C checksum = new CRC32C();
            checksum.update(block, 0, length);
            return new Fingerprint(position, length, checksum.getValue());
        }
    }

    /** The keys of a block's lines. They are all added, and then each is taken once, in the same order. */
    static final class Keys {
        /** As most edges are written. */
        private static final int WHOLE_LINE = 0;

        /** A tuple's record needs more than its key. */
        private static final int NOT_KEPT = -1;

        private final IntArrayList lengths = new IntArrayList();
        private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
        private int linesTaken;
        private int bytesTaken;

        void add(EventSender.Keyed event) {
            if (event.leader() != null || event.events() != 1) {
                lengths.add(NOT_KEPT);
            } else if (Arrays.equals(event.key(), event.value())) {
                lengths.add(WHOLE_LINE);
            } else {
                lengths.add(event.key().length);
                bytes.write(event.key(), 0, event.key().length);
            }
        }

        /** Null where the line must be parsed after all. */
        EventSender.@Nullable Keyed take(byte[] line) {
            int length = lengths.getInt(linesTaken++);
            if (length == NOT_KEPT) {
                return null;
            }
            bytesTaken += length;
            return new EventSender.Keyed(
                    length == WHOLE_LINE ? line : Arrays.copyOfRange(bytes.array, bytesTaken - length, bytesTaken),
                    line);
        }
    }

    KeyCache(long capacityBytes) {
        freeBytes = capacityBytes;
    }

    /** Serves one thread. */
    void put(Fingerprint block, Keys keys) {
        freeBytes -= (long) Integer.BYTES * keys.lengths.size() + keys.bytes.length;
        if (freeBytes >= 0) {
            keys.lengths.trim();
            keys.bytes.trim();
            blocks.put(block, keys);
        }
    }

    @Nullable
    Keys remove(Fingerprint block) {
        return blocks.remove(block);
    }
}
