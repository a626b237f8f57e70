package dev.dewpoint.core.state;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.store.Durable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Nodes} of one type. A mirror has an id, a home and a bit here; features and labels are for owned nodes. */
public final class NodeStore extends Durable implements Nodes {
    /** The features of so many stay in the nearest cache. */
    private static final int TOUCHED_AT_ONCE = 64;

    private final Schema.NodeType type;
    private final Peers peers;
    private final Ids ids;
    private final Features features;
    private final Lists labels;

    /** Of each mirror, the shard that owns its node and the slot there. */
    private final Pages homes;

    private final Blocks blocks = new Blocks();
    private final BitSet inUse = new BitSet();
    private final BitSet mirrors = new BitSet();
    private final BitSet present = new BitSet();
    private final BitSet labelled = new BitSet();
    private final BitSet existingMirrors = new BitSet();

    /** By class, and last their number. */
    private final long[] labelCounts;

    private @Nullable FeatureRows inFile;
    private int size;

    /** Owned nodes whose existence, features or label changed since the last round. */
    private BitSet updated = new BitSet();

    NodeStore(Schema.NodeType type, int classCount, Peers peers, Space space) {
        this.type = type;
        this.peers = peers;
        labelCounts = new long[classCount + 1];
        ids = new Ids(space);
        features = new Features(space);
        labels = new Lists(space, false);
        homes = Pages.bySlot(space, 2);
    }

    @Override
    public Schema.NodeType type() {
        return type;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int find(String id) {
        return ids.find(id);
    }

    @Override
    public String id(int slot) {
        return inFile == null ? requireNonNull(ids.at(slot)) : Integer.toString(slot);
    }

    @Override
    public boolean isMirror(int slot) {
        return mirrors.get(slot);
    }

    @Override
    public boolean isPresent(int slot) {
        return present.get(slot);
    }

    @Override
    public int presentCount() {
        return present.cardinality();
    }

    @Override
    public BitSet present() {
        return (BitSet) present.clone();
    }

    @Override
    public boolean exists(int slot) {
        return present.get(slot) || existingMirrors.get(slot);
    }

    @Override
    public float[] features(int slot) {
        if (type.featureless()) {
            return IdentityCode.of(id(slot));
        }
        return inFile == null ? features.get(slot) : inFile.get(slot);
    }

    @Override
    public void features(int[] slots, int from, int to, float[] dense, Consumer<float[]> sink) {
        boolean stored = !type.featureless() && inFile == null;
        for (int first = from; first < to; first += TOUCHED_AT_ONCE) {
            int end = Math.min(to, first + TOUCHED_AT_ONCE);
            if (stored) {
                features.touch(slots, first, end);
            } else if (inFile != null) {
                inFile.toucher().touch(slots, first, end);
            }
            for (int at = first; at < end; at++) {
                sink.accept(stored && features.readDense(slots[at], dense) ? dense : features(slots[at]));
            }
        }
    }

    @Override
    public void writeIds(int[] slots, int from, int to, ByteWriter out) {
        ids.write(slots, from, to, out);
    }

    @Override
    public long home(int slot) {
        return isMirror(slot)
                ? (long) homes.get(2L * slot) << 32 | homes.get(2L * slot + 1)
                : (long) peers.self() << 32 | slot;
    }

    /** The present nodes that have a training label. A copy. */
    public BitSet training() {
        BitSet training = present();
        training.and(labelled);
        return training;
    }

    @Override
    public boolean trains(int slot) {
        return labelled.get(slot);
    }

    @Override
    public int @Nullable [] label(int slot) {
        return trains(slot) ? labels.get(slot) : null;
    }

    @Override
    public void reserve(Pages bySlot, int width, boolean withMirrors) {
        int block = 1 << Pages.BLOCK_BITS;
        for (int first = 0; first < size; first += block) {
            int end = Math.min(size, first + block);
            if (withMirrors || !mirrors.get(first) || hasOwned(first, end)) {
                bySlot.reserve((long) first * width, (long) (end - first) * width);
            }
        }
    }

    /** Null deletes the node. */
    public void setFeatures(int slot, float @Nullable [] values) {
        if (!Arrays.equals(isPresent(slot) ? features.get(slot) : null, values)) {
            features.set(slot, values == null ? Packed.EMPTY : values);
            present.set(slot, values != null);
            updated.set(slot);
            changed(slot);
        }
    }

    public void setLabel(int slot, int @Nullable [] classes) {
        int[] old = label(slot);
        if (!Arrays.equals(old, classes)) {
            count(old, -1);
            count(classes, 1);
            labels.set(slot, classes == null ? new int[0] : classes, classes == null ? 0 : classes.length);
            labelled.set(slot, classes != null);
            updated.set(slot);
            changed(slot);
        }
    }

    /** The slots in use whose nodes do not exist, mirrors included. */
    public BitSet absent() {
        BitSet absent = (BitSet) inUse.clone();
        absent.andNot(present);
        absent.andNot(existingMirrors);
        return absent;
    }

    Ids ids() {
        return ids;
    }

    long[] labelCounts() {
        return labelCounts;
    }

    BitSet mirrors() {
        return mirrors;
    }

    BitSet updated() {
        return updated;
    }

    SlotSet takeUpdated() {
        SlotSet taken = new SlotSet(updated);
        updated = new BitSet();
        return taken;
    }

    /** Returns whether it is news that the mirror's node exists, or does not. */
    boolean notePresence(int mirror, int shard, int slot, boolean exists) {
        homes.set(2L * mirror, shard);
        homes.set(2L * mirror + 1, slot);
        boolean news = existingMirrors.get(mirror) != exists;
        existingMirrors.set(mirror, exists);
        return news;
    }

    int intern(String id) {
        int slot = ids.find(id);
        if (slot < 0) {
            boolean mirror = isOwnedElsewhere(id);
            slot = blocks.take(mirror);
            name(slot, id, mirror);
        }
        return slot;
    }

    /** Takes the nodes of a file, whose features stay there. Their ids are their slots, and cannot be looked up. */
    void load(FeatureRows rows, BitSet existing) {
        inFile = rows;
        size = rows.count();
        inUse.set(0, size);
        present.or(existing);
        updated.or(existing);
    }

    /** Takes over one slot of {@code other}, and returns its own. */
    int copy(NodeStore other, int otherSlot) {
        int slot = intern(other.id(otherSlot));
        setFeatures(slot, other.isPresent(otherSlot) ? other.features.get(otherSlot) : null);
        setLabel(slot, other.label(otherSlot));
        return slot;
    }

    int slotsInUse() {
        return inUse.cardinality();
    }

    boolean isInUse(int slot) {
        return inUse.get(slot);
    }

    void release(int slot) {
        blocks.release(slot, mirrors.get(slot));
        ids.remove(slot);
        mirrors.clear(slot);
        existingMirrors.clear(slot);
        inUse.clear(slot);
        changed(slot);
    }

    private boolean hasOwned(int from, int to) {
        for (int slot = mirrors.nextClearBit(from); slot < to; slot = mirrors.nextClearBit(slot + 1)) {
            if (inUse.get(slot)) {
                return true;
            }
        }
        return false;
    }

    private boolean isOwnedElsewhere(String id) {
        return Peers.ownerOf(id, peers.count()) != peers.self();
    }

    private void count(int @Nullable [] classes, int change) {
        if (classes != null) {
            for (int index : classes) {
                labelCounts[index] += change;
            }
            labelCounts[labelCounts.length - 1] += change;
        }
    }

    private void name(int slot, String id, boolean mirror) {
        size = Math.max(size, slot + 1);
        ids.put(slot, id);
        inUse.set(slot);
        mirrors.set(slot, mirror);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return size;
    }

    @Override
    protected long liveBytes() {
        return 24L * size + Float.BYTES * features.values();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        out.text(inUse.get(slot) ? id(slot) : "").flag(isPresent(slot));
        if (isPresent(slot)) {
            out.floats(features.get(slot));
        }
        out.flag(trains(slot));
        if (trains(slot)) {
            out.indices(labels.get(slot));
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        String id = in.text();
        ids.remove(slot);
        inUse.clear(slot);
        mirrors.clear(slot);
        size = Math.max(size, slot + 1);
        if (!id.isEmpty()) {
            name(slot, id, isOwnedElsewhere(id));
        }
        setFeatures(slot, in.flag() ? in.floats() : null);
        setLabel(slot, in.flag() ? in.indices() : null);
    }

    @Override
    protected void finishReading() {
        blocks.restore(inUse, mirrors);
    }
}
