package dev.dewpoint.shard;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.store.Table;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edges of one relation that have an id, each as its pair of slots and a tag that stands for the id. */
final class NamedEdges extends Table {

    private final Object2IntOpenHashMap<TaggedPair> slots = new Object2IntOpenHashMap<>();
    private final List<@Nullable TaggedPair> keys = new ArrayList<>();
    private final Long2IntOpenHashMap countByPair = new Long2IntOpenHashMap();
    private final FreeSlots free = new FreeSlots();

    NamedEdges() {
        slots.defaultReturnValue(-1);
    }

    int count(long pair) {
        return countByPair.get(pair);
    }

    /** Returns whether that changed anything. */
    boolean set(long pair, long tag, boolean exists) {
        TaggedPair key = new TaggedPair(pair, tag);
        int slot = slots.getInt(key);
        if (exists == (slot >= 0)) {
            return false;
        }
        put(exists ? free.first() : slot, exists ? key : null);
        return true;
    }

    private void put(int slot, @Nullable TaggedPair key) {
        while (keys.size() <= slot) {
            keys.add(null);
        }
        TaggedPair old = keys.set(slot, key);
        if (old != null) {
            slots.remove(old, slot);

            if (countByPair.addTo(old.pair(), -1) == 1) {
                countByPair.remove(old.pair());
            }
        }
        if (key != null) {
            slots.put(key, slot);
            countByPair.addTo(key.pair(), 1);
        }
        free.set(slot, key != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return keys.size();
    }

    @Override
    protected long liveBytes() {
        return 24L * keys.size();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        TaggedPair key = keys.get(slot);
        out.flag(key != null);
        if (key != null) {
            out.unsigned(key.pair()).unsigned(key.tag());
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        put(slot, in.flag() ? new TaggedPair(in.unsigned(), in.unsigned()) : null);
    }
}
