package dev.dewpoint.shard;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.store.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** When each of some things expires. An edge is known by its pair and tag, and any other by its slot and 0. */
final class Deadlines extends Table {
    static final long NEVER = Long.MAX_VALUE;

    private final Map<TaggedPair, Entry> byKey = new HashMap<>();
    private final TreeSet<Entry> byTime =
            new TreeSet<>(Comparator.comparingLong(Entry::millis).thenComparingInt(Entry::slot));
    private final List<@Nullable Entry> bySlot = new ArrayList<>();
    private final FreeSlots free = new FreeSlots();

    private record Entry(TaggedPair key, long millis, int slot) {}

    void set(long pair, long tag, long millis) {
        Entry old = byKey.isEmpty() ? null : byKey.get(new TaggedPair(pair, tag));
        if (millis != NEVER) {
            int slot = old == null ? free.first() : old.slot();
            put(slot, new Entry(new TaggedPair(pair, tag), millis, slot));
        } else if (old != null) {
            put(old.slot(), null);
        }
    }

    /** Gives, and forgets, those whose time has come. */
    void expire(long watermark, Consumer<TaggedPair> sink) {
        while (!byTime.isEmpty() && byTime.first().millis() <= watermark) {
            Entry due = byTime.first();
            put(due.slot(), null);
            sink.accept(due.key());
        }
    }

    private void put(int slot, @Nullable Entry entry) {
        while (bySlot.size() <= slot) {
            bySlot.add(null);
        }
        Entry old = bySlot.set(slot, entry);
        if (old != null) {
            // While a journal is read, its key may already have moved on to another slot.
            byKey.remove(old.key(), old);
            byTime.remove(old);
        }
        if (entry != null) {
            byKey.put(entry.key(), entry);
            byTime.add(entry);
        }
        free.set(slot, entry != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return bySlot.size();
    }

    @Override
    protected long liveBytes() {
        return 28L * bySlot.size();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        Entry entry = bySlot.get(slot);
        out.flag(entry != null);
        if (entry != null) {
            out.unsigned(entry.key().pair()).unsigned(entry.key().tag()).signed(entry.millis());
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        put(slot, in.flag() ? new Entry(new TaggedPair(in.unsigned(), in.unsigned()), in.signed(), slot) : null);
    }
}
