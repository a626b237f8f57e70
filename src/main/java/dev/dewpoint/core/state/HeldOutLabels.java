package dev.dewpoint.core.state;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.intake.EventCodec;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The validation and test labels of the nodes that a shard owns. They are kept apart, so that they can change no snapshot. */
public final class HeldOutLabels extends Durable {
    private final Ids ids = new Ids();
    private final Slots free = new Slots();
    private final IntArrayList splits = new IntArrayList();
    private final List<int @Nullable []> classes = new ArrayList<>();
    private final Int2ObjectOpenHashMap<int[]> singleClasses = new Int2ObjectOpenHashMap<>();
    private int count;

    public Event.@Nullable Label of(String id) {
        int slot = find(id);
        return slot < 0 ? null : at(slot);
    }

    int count() {
        return count;
    }

    /** The slot of the node's label, or -1. */
    int find(String id) {
        return count == 0 ? -1 : ids.find(id);
    }

    /** Returns its slot. */
    int set(Event.Label label) {
        int known = find(label.id());
        int slot = known < 0 ? free.first() : known;
        put(slot, label);
        return slot;
    }

    void remove(int slot) {
        put(slot, null);
    }

    /** Takes the labels of {@code other}, and returns the slot here for each slot there, or -1. */
    int[] copy(HeldOutLabels other) {
        return IntStream.range(0, other.keyCount())
                .map(slot -> other.classes.get(slot) == null ? -1 : set(other.at(slot)))
                .toArray();
    }

    private Event.Label at(int slot) {
        return new Event.Label(
                requireNonNull(ids.at(slot)),
                requireNonNull(classes.get(slot)),
                Split.values()[splits.getInt(slot)],
                false);
    }

    private void put(int slot, Event.@Nullable Label label) {
        while (classes.size() <= slot) {
            classes.add(null);
            splits.add(0);
        }
        count += (label == null ? 0 : 1) - (classes.get(slot) == null ? 0 : 1);
        ids.remove(slot);
        classes.set(slot, null);
        if (label != null) {
            int[] own = label.classes();
            ids.put(slot, label.id());
            classes.set(slot, own.length == 1 ? singleClasses.computeIfAbsent(own[0], unused -> own) : own);
            splits.set(slot, label.split().ordinal());
        }
        free.set(slot, label != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return classes.size();
    }

    @Override
    protected long liveBytes() {
        return 20L * classes.size();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        out.flag(classes.get(slot) != null);
        if (classes.get(slot) != null) {
            EventCodec.write(at(slot), out);
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        put(slot, in.flag() ? (Event.Label) EventCodec.read(in) : null);
    }
}
