package dev.dewpoint.core.state;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives the ids of one node type dense slots. A short ASCII id is kept inside a long, which saves an object each. */
final class Ids {
    private static final int SHORT_CHARS = 9;

    private final Long2IntOpenHashMap shortSlots = new Long2IntOpenHashMap();
    private final Object2IntOpenHashMap<String> longSlots = new Object2IntOpenHashMap<>();
    private long[] shortIds = {};
    private @Nullable String[] longIds = {};

    Ids() {
        shortSlots.defaultReturnValue(-1);
        longSlots.defaultReturnValue(-1);
    }

    /** The slot of {@code id}, or -1. */
    int find(String id) {
        long packed = pack(id);
        return packed != 0 ? shortSlots.get(packed) : longSlots.getInt(id);
    }

    @Nullable
    String at(int slot) {
        if (slot < shortIds.length && shortIds[slot] != 0) {
            return unpack(shortIds[slot]);
        }
        return slot < longIds.length ? longIds[slot] : null;
    }

    void put(int slot, String id) {
        long packed = pack(id);
        if (packed != 0) {
            shortIds = LongArrays.grow(shortIds, slot + 1);
            shortIds[slot] = packed;
            shortSlots.put(packed, slot);
        } else {
            longIds = slot < longIds.length ? longIds : Arrays.copyOf(longIds, slot + slot / 2 + 1);
            longIds[slot] = id;
            longSlots.put(id, slot);
        }
    }

    /** Empties a slot. While a journal is read, its id may already have moved on to another. */
    void remove(int slot) {
        if (slot < shortIds.length && shortIds[slot] != 0) {
            shortSlots.remove(shortIds[slot], slot);
            shortIds[slot] = 0;
        } else if (slot < longIds.length && longIds[slot] != null) {
            longSlots.remove(longIds[slot], slot);
            longIds[slot] = null;
        }
    }

    /** Seven bits a character, or 0 for an id that does not fit. */
    private static long pack(String id) {
        if (id.length() > SHORT_CHARS) {
            return 0;
        }
        long packed = 0;
        for (int at = 0; at < id.length(); at++) {
            char next = id.charAt(at);
            if (next == 0 || next > 127) {
                return 0;
            }
            packed = packed << 7 | next;
        }
        return packed;
    }

    private static String unpack(long packed) {
        char[] chars = new char[SHORT_CHARS];
        int at = SHORT_CHARS;
        for (long rest = packed; rest != 0; rest >>>= 7) {
            chars[--at] = (char) (rest & 127);
        }
        return new String(chars, at, SHORT_CHARS - at);
    }
}
