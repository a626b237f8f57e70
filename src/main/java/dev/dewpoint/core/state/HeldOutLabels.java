package dev.dewpoint.core.state;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.store.Durable;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The validation and test labels of the nodes that a shard owns. They are kept apart, so that they can change no snapshot. */
public final class HeldOutLabels extends Durable {
    private static final Split[] SPLITS = Split.values();

    private final Ids ids;
    private final Slots slots = new Slots();

    /** Per slot: the split, and then the classes. */
    private final Lists labels;

    private int count;

    HeldOutLabels(Space space) {
        ids = new Ids(space);
        labels = new Lists(space, false);
    }

    public Event.@Nullable Label of(String id) {
        int slot = find(id);
        return slot < 0 ? null : at(slot);
    }

    /** Of the nodes that have a label of this split, whether or not they exist. */
    public Stream<String> ids(Split split) {
        return IntStream.range(0, labels.slots())
                .filter(slot -> labels.size(slot) > 0 && labels.pool().get(labels.start(slot)) == split.ordinal())
                .mapToObj(slot -> requireNonNull(ids.at(slot)));
    }

    /** The slot of the node's label, or -1. */
    public int find(String id) {
        return count == 0 ? -1 : ids.find(id);
    }

    /** Returns its slot. */
    public int set(Event.Label label) {
        int known = find(label.id());
        int slot = known < 0 ? slots.first() : known;
        put(slot, label);
        return slot;
    }

    public void remove(int slot) {
        put(slot, null);
    }

    /** Takes the labels of {@code other}, and returns the slot here for each slot there, or -1. */
    public int[] copy(HeldOutLabels other) {
        return IntStream.range(0, other.keyCount())
                .map(slot -> other.labels.size(slot) == 0 ? -1 : set(other.at(slot)))
                .toArray();
    }

    int count() {
        return count;
    }

    private Event.Label at(int slot) {
        int[] stored = labels.get(slot);
        return new Event.Label(
                requireNonNull(ids.at(slot)), Arrays.copyOfRange(stored, 1, stored.length), SPLITS[stored[0]], false);
    }

    private void put(int slot, Event.@Nullable Label label) {
        count += (label == null ? 0 : 1) - (labels.size(slot) == 0 ? 0 : 1);
        ids.remove(slot);
        int[] stored = new int[label == null ? 0 : 1 + label.classes().length];
        if (label != null) {
            ids.put(slot, label.id());
            stored[0] = label.split().ordinal();
            System.arraycopy(label.classes(), 0, stored, 1, label.classes().length);
        }
        labels.set(slot, stored, stored.length);
        slots.set(slot, label != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return labels.slots();
    }

    @Override
    protected long liveBytes() {
        return 20L * labels.slots();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        out.flag(labels.size(slot) > 0);
        if (labels.size(slot) > 0) {
            Event.Label label = at(slot);
            out.text(label.id()).indices(label.classes()).unsigned(label.split().ordinal());
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        put(slot, in.flag() ? new Event.Label(in.text(), in.indices(), SPLITS[in.index()], false) : null);
    }
}
