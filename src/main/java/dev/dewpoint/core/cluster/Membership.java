package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row of every node of one type that a shard knows, and the members of each row that it owns. */
public final class Membership extends Durable {
    public static final int NO_ROW = -1;

    private static final IntArrayList NOBODY = new IntArrayList(0);

    private final NodeStore nodes;
    private final List<@Nullable IntArrayList> members = new ArrayList<>();
    private int[] rows = {};
    private int[] settledRows = {};
    private int[] positions = {};
    private int size;

    private final BitSet moved = new BitSet();

    // What the next census tells the other shards.
    final BitSet touchedRows = new BitSet();
    int[] reportedSizes = {};

    Membership(NodeStore nodes) {
        this.nodes = nodes;
    }

    /** Per slot its row, or {@link #NO_ROW}. Not to be changed; a new round may replace it. */
    public int[] rows() {
        return rows;
    }

    /** The same, as it was before this round. */
    public int[] settledRows() {
        return settledRows;
    }

    /** The slots whose row changed in this round, mirrors included. Not to be changed. */
    public BitSet moved() {
        return moved;
    }

    /** The members of a row that this shard owns. Not to be changed. */
    public IntArrayList members(int row) {
        IntArrayList found = row < members.size() ? members.get(row) : null;
        return found == null ? NOBODY : found;
    }

    /** One more than the highest row that has had a member here. */
    public int rowLimit() {
        return members.size();
    }

    void fit() {
        extend(nodes.size(), nodes.capacity());
    }

    void assign(int slot, int row) {
        int old = rows[slot];
        if (old == row) {
            return;
        }
        rows[slot] = row;
        moved.set(slot, row != settledRows[slot]);
        changed(slot);
        if (nodes.isMirror(slot)) {
            return;
        }
        if (old != NO_ROW) {
            IntArrayList former = members(old);
            int last = former.popInt();
            if (last != slot) {
                former.set(positions[slot], last);
                positions[last] = positions[slot];
            }
            if (former.isEmpty()) {
                former.trim();
            }
            touchedRows.set(old);
        }
        enrol(slot);
    }

    void settle() {
        for (int slot : Bits.drain(moved)) {
            settledRows[slot] = rows[slot];
        }
    }

    void forget(int slot) {
        assign(slot, NO_ROW);
        moved.clear(slot);
        settledRows[slot] = NO_ROW;
    }

    void restored() {
        fit();
        settledRows = rows.clone();
        for (int slot = 0; slot < size; slot++) {
            if (!nodes.isMirror(slot)) {
                enrol(slot);
            }
        }
    }

    private void enrol(int slot) {
        int row = rows[slot];
        if (row != NO_ROW) {
            while (members.size() <= row) {
                members.add(null);
            }
            IntArrayList joined = members.get(row);
            if (joined == null) {
                joined = new IntArrayList();
                members.set(row, joined);
            }
            positions[slot] = joined.size();
            joined.add(slot);
            touchedRows.set(row);
        }
    }

    private void extend(int slots, int capacity) {
        size = Math.max(size, slots);
        int old = rows.length;
        if (old < size) {
            rows = Arrays.copyOf(rows, capacity);
            settledRows = Arrays.copyOf(settledRows, capacity);
            positions = Arrays.copyOf(positions, capacity);
            Arrays.fill(rows, old, capacity, NO_ROW);
            Arrays.fill(settledRows, old, capacity, NO_ROW);
        }
    }

    @Override
    protected int keyCount() {
        return size;
    }

    @Override
    protected long liveBytes() {
        return 7L * size;
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        out.signed(rows[slot]);
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        extend(slot + 1, slot + slot / 2 + 16);
        rows[slot] = (int) in.signed();
    }
}
