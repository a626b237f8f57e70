package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteWriter;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one type that a shard knows, each in a slot: those that it owns, whether they exist or are merely named by
 * an edge or a label, and the mirrors of other shards' nodes at the far ends of its edges.
 */
public interface Nodes {
    Schema.NodeType type();

    /** One more than the highest slot. */
    int size();

    /** The slot of {@code id}, or -1. */
    int find(String id);

    String id(int slot);

    boolean isMirror(int slot);

    /** Whether it is owned here, and exists. */
    boolean isPresent(int slot);

    int presentCount();

    /** A copy. */
    BitSet present();

    /** Whether it exists, here or on the shard that owns it. */
    boolean exists(int slot);

    /** The {@link Packed} features of a present node. */
    float[] features(int slot);

    /** Gives {@code sink} the same of each of {@code slots[from..to)}. Dense ones may be lent, in {@code dense}. */
    void features(int[] slots, int from, int to, float[] dense, Consumer<float[]> sink);

    /** Writes the ids of {@code slots[from..to)} as texts. */
    void writeIds(int[] slots, int from, int to, ByteWriter out);

    /** For a node that exists: the shard that owns it in the upper half, and its slot there. */
    long home(int slot);

    boolean trains(int slot);

    /** The classes of a training node; null for any other. */
    int @Nullable [] label(int slot);

    /** Makes room in an array by slot for the nodes that are owned here and, if wanted, for the mirrors. */
    void reserve(Pages bySlot, int width, boolean withMirrors);
}
