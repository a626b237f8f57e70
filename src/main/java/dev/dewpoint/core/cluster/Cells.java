package dev.dewpoint.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Centroids;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.state.Slots;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one node type, and the ids of their rows. Every shard makes the same changes to it. A role costs nothing
 * until its first node opens it, with one cell of one row. Both have the role's number as their id, so that each shard
 * can do that on its own.
 */
final class Cells extends Durable {
    private final int type;
    private final int roles;
    private final List<@Nullable Cell> byId = new ArrayList<>();
    private final List<@Nullable Cell> byRow = new ArrayList<>();
    private final Slots takenRows = new Slots();
    private final Slots takenIds = new Slots();
    private final BitSet unopenedRoles = new BitSet();
    private int[] rowSizes = {};

    Cells(int type, int roles) {
        this.type = type;
        this.roles = roles;
        restored();
    }

    /** Gives a role its first cell, unless it has one. */
    void open(int role) {
        if (unopenedRoles.get(role)) {
            unopenedRoles.clear(role);
            create(role, role, new float[Sketch.WIDTH], role);
        }
    }

    List<Cell> all() {
        return byId.stream().filter(Objects::nonNull).toList();
    }

    int rowLimit() {
        return Math.max(roles, byRow.size());
    }

    Cell withId(int id) {
        return requireNonNull(byId.get(id));
    }

    Cell ofRow(int row) {
        return requireNonNull(byRow.get(row));
    }

    /** A row's members on all shards, as of the last census. */
    int sizeOf(int row) {
        return row < rowSizes.length ? rowSizes[row] : 0;
    }

    void addToSize(int row, int change) {
        // Another shard may have opened the role whose first row this is.
        open(row);
        rowSizes = IntArrays.grow(rowSizes, row + 1);
        rowSizes[row] += change;
    }

    void forgetSizes() {
        rowSizes = new int[0];
    }

    void addUpSizes() {
        for (Cell cell : all()) {
            cell.size = 0;
            for (int row : cell.rows) {
                cell.size += sizeOf(row);
            }
        }
    }

    void addStaleness(Cell cell, float change) {
        cell.staleness += change;
        ByteWriter patch = patch(cell.id);
        if (patch != null) {
            patch.unsigned(Float.floatToIntBits(cell.staleness));
        }
    }

    /** Gives a cell new centroids. The first continue the rows {@code kept}; its other rows end. */
    void refit(Cell cell, int[] kept, float[][] centroids, float[] centre, int granted) {
        put(cell.id, null);
        Arrays.stream(kept).forEach(row -> takenRows.set(row, true));
        cell.rows = Arrays.copyOf(kept, centroids.length);
        for (int at = kept.length; at < centroids.length; at++) {
            cell.rows[at] = takenRows.take();
        }
        cell.centroids = new Centroids(centroids);
        cell.centre = centre;
        cell.granted = granted;
        cell.wear = kept.length == 0 ? 0 : cell.wear + cell.staleness;
        cell.staleness = 0;
        put(cell.id, cell);
    }

    /** Makes each of a cell's rows a cell of its own, which has yet to be fitted. */
    void split(Cell cell) {
        put(cell.id, null);
        for (int at = 0; at < cell.rows.length; at++) {
            create(takenIds.first(), cell.role, cell.centroids.points()[at], cell.rows[at]).granted = 0;
        }
    }

    void remove(Cell cell) {
        put(cell.id, null);
    }

    /** While a journal is read, a row may pass from one cell to another in either order. */
    void restored() {
        byRow.clear();
        takenRows.clear();
        takenIds.clear();
        unopenedRoles.set(0, roles);
        for (Cell cell : all()) {
            claimRows(cell, cell);
            takenIds.set(cell.id, true);
            unopenedRoles.clear(cell.role);
        }
        unopenedRoles.stream().forEach(role -> {
            takenIds.set(role, true);
            takenRows.set(role, true);
        });
    }

    private Cell create(int id, int role, float[] centre, int row) {
        Cell cell = new Cell(type, id, role, centre, new int[] {row}, new float[][] {centre});
        put(cell.id, cell);
        return cell;
    }

    private void put(int id, @Nullable Cell cell) {
        byId.addAll(Collections.nCopies(Math.max(0, id + 1 - byId.size()), null));
        Cell old = byId.set(id, cell);
        takenIds.set(id, cell != null);
        if (old != null) {
            claimRows(old, null);
        }
        if (cell != null) {
            claimRows(cell, cell);
        }
        changed(id);
    }

    private void claimRows(Cell cell, @Nullable Cell owner) {
        for (int row : cell.rows) {
            byRow.addAll(Collections.nCopies(Math.max(0, row + 1 - byRow.size()), null));
            byRow.set(row, owner);
            takenRows.set(row, owner != null);
        }
    }

    @Override
    protected int keyCount() {
        return byId.size();
    }

    @Override
    protected long liveBytes() {
        long points = takenRows.count() + takenIds.count() - 2L * unopenedRoles.cardinality();
        return (4L * Sketch.WIDTH + 16) * points + 4L * byId.size();
    }

    @Override
    protected void writeEntry(int id, ByteWriter out) {
        Cell cell = byId.get(id);
        out.flag(cell != null);
        if (cell != null) {
            cell.write(out);
            out.unsigned(Float.floatToIntBits(cell.staleness));
        }
    }

    @Override
    protected void readEntry(int id, ByteReader in) {
        boolean exists = in.flag();
        put(id, exists ? Cell.read(type, id, in) : null);
        if (exists) {
            readPatch(id, in);
        }
    }

    @Override
    protected void readPatch(int id, ByteReader in) {
        float staleness = Float.intBitsToFloat(in.index());
        Cell cell = id < byId.size() ? byId.get(id) : null;
        if (cell != null) {
            cell.staleness = staleness;
        }
    }
}
