package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Pages;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The row of every node and mirror of one type, and the members of each row that this shard owns. */
final class Membership extends Durable {
    private static final IntArrayList NOBODY = new IntArrayList(0);

    private final Nodes nodes;
    private final List<@Nullable IntArrayList> members = new ArrayList<>();

    /** Each is a row plus 1. */
    private final Pages rows;

    /** Of the slots that have moved in this round. */
    private final Pages formerRows;

    /** Where an owned node stands among the members of its row. */
    private final Pages positions;

    private int size;
    private BitSet moved = new BitSet();

    // What the next census tells the other shards.
    final BitSet touchedRows = new BitSet();
    int[] reportedSizes = {};

    Membership(Nodes nodes, Space space) {
        this.nodes = nodes;
        rows = Pages.bySlot(space, 1);
        formerRows = Pages.bySlot(space, 1);
        positions = Pages.bySlot(space, 1);
    }

    int row(int slot) {
        return rows.get(slot) - 1;
    }

    void lookUp(int[] slots, int count) {
        rows.lookUp(slots, count);
    }

    IntArrayList members(int row) {
        IntArrayList found = row < members.size() ? members.get(row) : null;
        return found == null ? NOBODY : found;
    }

    /** One more than the highest row that has had a member here. */
    int rowLimit() {
        return members.size();
    }

    BitSet movedSoFar() {
        return (BitSet) moved.clone();
    }

    /** Those of this round, after which the next begins. */
    Moves.Moved takeMoved() {
        SlotSet slots = new SlotSet(moved);
        moved = new BitSet();
        return new Moves.Moved(slots, slot -> slots.contains(slot) ? formerRows.get(slot) : row(slot));
    }

    /** Gives all members of some rows their new ones. That is far quicker than to take each out of its list. */
    void regroup(int[] slots, int[] newRows) {
        int[] old = slots.clone();
        rows.lookUp(old, old.length);
        for (int rowPlusOne : old) {
            members.set(rowPlusOne - 1, null);
        }
        for (int at = 0; at < slots.length; at++) {
            if (old[at] - 1 != newRows[at]) {
                move(slots[at], old[at] - 1, newRows[at]);
            }
            enrol(slots[at], newRows[at]);
        }
    }

    void assign(int slot, int row) {
        int old = row(slot);
        if (old == row) {
            return;
        }
        move(slot, old, row);
        if (nodes.isMirror(slot)) {
            return;
        }
        if (old != Rows.NONE) {
            IntArrayList former = members(old);
            int last = former.popInt();
            if (last != slot) {
                former.set(positions.get(slot), last);
                positions.set(last, positions.get(slot));
            }
            if (former.isEmpty()) {
                former.trim();
            }
        }
        enrol(slot, row);
    }

    void forget(int slot) {
        assign(slot, Rows.NONE);
        moved.clear(slot);
    }

    /** To be called once the nodes have been read too. */
    void restored() {
        for (int slot = 0; slot < size; slot++) {
            if (!nodes.isMirror(slot)) {
                enrol(slot, row(slot));
            }
        }
        reportAgain();
    }

    /** Has the next census report every row from nothing. */
    void reportAgain() {
        reportedSizes = new int[0];
        IntStream.range(0, rowLimit()).filter(row -> !members(row).isEmpty()).forEach(touchedRows::set);
    }

    private void move(int slot, int old, int row) {
        if (!moved.get(slot)) {
            formerRows.set(slot, old);
        }
        moved.set(slot, row != formerRows.get(slot));
        store(slot, row);
        changed(slot);
        if (!nodes.isMirror(slot)) {
            touch(old);
            touch(row);
        }
    }

    private void touch(int row) {
        if (row != Rows.NONE) {
            touchedRows.set(row);
        }
    }

    private void store(int slot, int row) {
        rows.set(slot, row + 1);
        size = Math.max(size, slot + 1);
    }

    private void enrol(int slot, int row) {
        if (row != Rows.NONE) {
            while (members.size() <= row) {
                members.add(null);
            }
            IntArrayList joined = members.get(row);
            if (joined == null) {
                joined = new IntArrayList();
                members.set(row, joined);
            }
            positions.set(slot, joined.size());
            joined.add(slot);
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
        out.signed(row(slot));
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        store(slot, (int) in.signed());
    }
}
