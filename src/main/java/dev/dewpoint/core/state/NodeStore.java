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
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one type that a shard knows, each in a slot: those that it owns, whether they exist or are merely named
 * by an edge or a label, and mirrors of other shards' nodes at the far ends of its edges.
 */
public final class NodeStore extends Durable {
    private final Schema.NodeType type;
    private final Peers peers;
    private final Ids ids = new Ids();
    private final BitSet free = new BitSet();
    private final BitSet mirrors = new BitSet();
    private final BitSet present = new BitSet();
    private float[] @Nullable [] features = {};
    private int[] @Nullable [] labels = {};
    private @Nullable FeatureRows loaded;
    /** One array for all the nodes of a class. */
    private final Int2ObjectOpenHashMap<int[]> singleLabels = new Int2ObjectOpenHashMap<>();

    private final long[] labelCounts;
    private int size;
    private int firstFree;
    private long storedFloats;

    /** Owned nodes whose existence, features or label changed in this round. */
    private final BitSet updated = new BitSet();

    NodeStore(Schema.NodeType type, int classCount, Peers peers) {
        labelCounts = new long[classCount + 1];
        this.type = type;
        this.peers = peers;
    }

    public Schema.NodeType type() {
        return type;
    }

    /** One more than the highest slot. */
    public int size() {
        return size;
    }

    /** How long an array by slot should be. */
    public int capacity() {
        return Math.max(size, features.length);
    }

    /** The slot of {@code id}, or -1. */
    public int find(String id) {
        return ids.find(id);
    }

    public String id(int slot) {
        String id = ids.at(slot);
        return id == null ? Integer.toString(slot) : id;
    }

    public boolean isMirror(int slot) {
        return mirrors.get(slot);
    }

    /** The owned nodes that exist. Not to be changed. */
    public BitSet present() {
        return present;
    }

    /** The owned nodes whose existence, features or label changed in this round. Not to be changed. */
    public BitSet updated() {
        return updated;
    }

    /** The {@link Packed} features of a present node. */
    public float[] features(int slot) {
        if (type.featureless()) {
            return IdentityCode.of(id(slot));
        }
        return loaded == null ? requireNonNull(features[slot]) : loaded.get(slot);
    }

    /** The classes of a training node; null for any other. */
    public int @Nullable [] label(int slot) {
        return slot < labels.length ? labels[slot] : null;
    }

    /** The training labels here by class, and last their number. Not to be changed. */
    public long[] labelCounts() {
        return labelCounts;
    }

    /** The owned nodes that an edge or a label names, but that do not exist. */
    BitSet absent() {
        BitSet absent = new BitSet();
        absent.set(0, size);
        absent.andNot(present);
        absent.andNot(mirrors);
        absent.andNot(free);
        return absent;
    }

    BitSet mirrors() {
        return mirrors;
    }

    int intern(String id) {
        int slot = ids.find(id);
        if (slot < 0) {
            int reused = firstFree < size ? free.nextSetBit(firstFree) : -1;
            slot = reused < 0 ? size : reused;
            firstFree = slot + 1;
            name(slot, id);
        }
        return slot;
    }

    /** Null deletes the node. */
    void setFeatures(int slot, float @Nullable [] row) {
        float[] old = features[slot];
        if (!Arrays.equals(old, row)) {
            storedFloats += (row == null ? 0 : row.length) - (old == null ? 0 : old.length);
            features[slot] = row;
            present.set(slot, row != null);
            updated.set(slot);
            changed(slot);
        }
    }

    void setLabel(int slot, int @Nullable [] classes) {
        if (!Arrays.equals(label(slot), classes)) {
            labels = slot < labels.length ? labels : Arrays.copyOf(labels, capacity());
            count(labels[slot], -1);
            count(classes, 1);
            labels[slot] = classes != null && classes.length == 1
                    ? singleLabels.computeIfAbsent(classes[0], unused -> classes)
                    : classes;
            updated.set(slot);
            changed(slot);
        }
    }

    /** Takes the nodes of a file. Their ids are their slots, so none is stored, and none can be looked up. */
    void load(FeatureRows rows, BitSet existing) {
        loaded = rows;
        size = rows.count();
        present.or(existing);
        updated.or(existing);
    }

    /** Takes over one slot of {@code other}, and returns its own. */
    int copy(NodeStore other, int otherSlot) {
        int slot = intern(other.id(otherSlot));
        setFeatures(slot, other.features[otherSlot]);
        setLabel(slot, other.label(otherSlot));
        return slot;
    }

    int slotsInUse() {
        return size - free.cardinality();
    }

    boolean isFree(int slot) {
        return free.get(slot);
    }

    void release(int slot) {
        ids.remove(slot);
        mirrors.clear(slot);
        free.set(slot);
        firstFree = Math.min(firstFree, slot);
        changed(slot);
    }

    private void count(int @Nullable [] classes, int change) {
        if (classes != null) {
            for (int index : classes) {
                labelCounts[index] += change;
            }
            labelCounts[labelCounts.length - 1] += change;
        }
    }

    private void name(int slot, String id) {
        extendTo(slot);
        ids.remove(slot);
        ids.put(slot, id);
        free.clear(slot);
        mirrors.set(slot, Peers.ownerOf(id, peers.count()) != peers.self());
        changed(slot);
    }

    private void extendTo(int slot) {
        size = Math.max(size, slot + 1);
        if (slot >= features.length) {
            features = Arrays.copyOf(features, slot + slot / 4 + 16);
        }
    }

    @Override
    protected int keyCount() {
        return size;
    }

    @Override
    protected long liveBytes() {
        return 24L * size + Float.BYTES * storedFloats;
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        float[] row = features[slot];
        int[] classes = label(slot);
        out.text(isFree(slot) ? "" : id(slot)).flag(row != null);
        if (row != null) {
            out.floats(row);
        }
        out.flag(classes != null);
        if (classes != null) {
            out.indices(classes);
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        String id = in.text();
        extendTo(slot);
        if (id.isEmpty()) {
            release(slot);
        } else {
            name(slot, id);
        }
        setFeatures(slot, in.flag() ? in.floats() : null);
        setLabel(slot, in.flag() ? in.indices() : null);
    }
}
