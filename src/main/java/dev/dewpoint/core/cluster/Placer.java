package dev.dewpoint.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.math.Centroids;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.embed.Embedding;
import dev.dewpoint.core.embed.Shifts;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Sketches;
import dev.dewpoint.core.state.SlotSet;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts the owned nodes of one type into the nearest row of the nearest cell of their role. */
final class Placer {
    /** In a small round a node leaves its row only for one that is this much nearer, in squared distance. */
    private static final float HYSTERESIS = 0.8f;

    private static final double FAR = 0.5;
    private static final double BULK_SHARE = 0.25;
    private static final int GRAIN = 1024;
    private static final int BLOCK = 32;

    private final Roles roles;
    private final int type;
    private final Nodes nodes;
    private final Sketches embeddings;
    private final Cells cells;
    private final Membership membership;

    /** Per cell id, the staleness that the next census will report. */
    final Map<Integer, Float> staleness = new TreeMap<>();

    Placer(Roles roles, int type, Nodes nodes, Sketches embeddings, Cells cells, Membership membership) {
        this.roles = roles;
        this.type = type;
        this.nodes = nodes;
        this.embeddings = embeddings;
        this.cells = cells;
        this.membership = membership;
    }

    /** Gives every shifted node the row that its role and embedding now call for. */
    void follow(Shifts shifts, SlotSet updated) {
        boolean reluctant = shifts.size() < BULK_SHARE * nodes.presentCount();
        int[] slots = IntStream.range(0, shifts.size())
                .filter(at -> !reluctant || mayMove(shifts, at))
                .map(shifts::slot)
                .toArray();
        int[] rows = nearestRows(slots);
        float[] stalenessById = new float[cells.keyCount()];
        float[][] point = new float[1][Sketch.WIDTH];
        for (int at = 0, placed = 0; at < shifts.size(); at++) {
            int slot = shifts.slot(at);
            int old = membership.row(slot);
            int row = placed < slots.length && slots[placed] == slot ? rows[placed++] : old;
            if (reluctant && row != old && roleOf(row) == roleOf(old)) {
                Embedding.unpack(embeddings, slots, placed - 1, placed, point);
                row = distance(point[0], row) < HYSTERESIS * distance(point[0], old) ? row : old;
            }
            int left = old == Rows.NONE ? -1 : cells.ofRow(old).id;
            int joined = row == Rows.NONE ? -1 : cells.ofRow(row).id;
            if (left >= 0) {
                stalenessById[left] += left == joined ? Math.min(1, shifts.squaredDistance(at)) : 1;
                // Its row's mean changes even where the node stays.
                if (updated.contains(slot)) {
                    membership.touchedRows.set(old);
                }
            }
            if (joined >= 0 && joined != left) {
                stalenessById[joined] += 1;
            }
            membership.assign(slot, row);
        }
        for (int id = 0; id < stalenessById.length; id++) {
            if (stalenessById[id] > 0) {
                staleness.put(id, stalenessById[id]);
            }
        }
    }

    /** Finds new rows for the members of cells that were removed. */
    void rehouse(int[] slots) {
        assign(slots, nearestRows(slots));
    }

    void assign(int[] slots, int[] rows) {
        for (int at = 0; at < slots.length; at++) {
            membership.assign(slots[at], rows[at]);
        }
    }

    /** Of all the members that some cells had. Together, as one cell may have been given a row that another had. */
    void regroup(int[] members, int[] rows) {
        membership.regroup(members, rows);
    }

    int[] membersOf(Cell cell) {
        IntArrayList members = new IntArrayList();
        for (int row : cell.rows) {
            members.addAll(membership.members(row));
        }
        return members.toIntArray();
    }

    /** The nearest row of {@code cell} for each node. */
    int[] nearestIn(Cell cell, int[] slots) {
        int[] nearest = nearest(cell.centroids, slots);
        for (int at = 0; at < nearest.length; at++) {
            nearest[at] = cell.rows[nearest[at]];
        }
        return nearest;
    }

    /** A node that has only drifted a little waits for its cell to be clustered again. */
    private boolean mayMove(Shifts shifts, int at) {
        int slot = shifts.slot(at);
        return shifts.squaredDistance(at) > FAR
                || roles.of(type, nodes, embeddings, slot) != roleOf(membership.row(slot));
    }

    private int roleOf(int row) {
        return row == Rows.NONE ? Roles.LEFT_OUT : cells.ofRow(row).role;
    }

    private int[] nearestRows(int[] slots) {
        int[] wanted = new int[slots.length];
        for (int at = 0; at < slots.length; at++) {
            wanted[at] = roles.of(type, nodes, embeddings, slots[at]);
            if (wanted[at] != Roles.LEFT_OUT) {
                cells.open(wanted[at]);
            }
        }
        Map<Integer, List<Cell>> byRole = cells.all().stream().collect(Collectors.groupingBy(cell -> cell.role));
        int[] cellIds = refine(slots, wanted, (role, part) -> {
            List<Cell> candidates = requireNonNull(byRole.get(role));
            int[] nearest = nearest(
                    new Centroids(candidates.stream().map(cell -> cell.centre).toArray(float[][]::new)), part);
            Arrays.setAll(nearest, at -> candidates.get(nearest[at]).id);
            return nearest;
        });
        return refine(slots, cellIds, (id, part) -> nearestIn(cells.withId(id), part));
    }

    private interface Refiner {
        int[] refine(int key, int[] slots);
    }

    /** Hands the nodes of each key to {@code refiner} together. A negative key stays as it is. */
    private static int[] refine(int[] slots, int[] keys, Refiner refiner) {
        IntArrayList[] byKey = new IntArrayList[Arrays.stream(keys).max().orElse(-1) + 1];
        for (int at = 0; at < keys.length; at++) {
            if (keys[at] >= 0) {
                if (byKey[keys[at]] == null) {
                    byKey[keys[at]] = new IntArrayList();
                }
                byKey[keys[at]].add(at);
            }
        }
        int[] refined = keys.clone();
        Parallel.each(byKey.length, key -> {
            IntArrayList places = byKey[key];
            if (places != null) {
                int[] part = new int[places.size()];
                Arrays.setAll(part, at -> slots[places.getInt(at)]);
                int[] results = refiner.refine(key, part);
                for (int at = 0; at < results.length; at++) {
                    refined[places.getInt(at)] = results[at];
                }
            }
        });
        return refined;
    }

    private int[] nearest(Centroids centroids, int[] slots) {
        int[] nearest = new int[slots.length];
        if (centroids.points().length > 1) {
            Parallel.ranges(slots.length, GRAIN, (from, to) -> {
                float[][] block = new float[BLOCK][Sketch.WIDTH];
                for (int first = from; first < to; first += BLOCK) {
                    int count = Math.min(BLOCK, to - first);
                    Embedding.unpack(embeddings, slots, first, first + count, block);
                    centroids.nearest(block, 0, count, nearest, first);
                }
            });
        }
        return nearest;
    }

    private float distance(float[] point, int row) {
        Cell cell = cells.ofRow(row);
        int at = 0;
        while (cell.rows[at] != row) {
            at++;
        }
        return Centroids.squaredDistance(point, cell.centroids.points()[at]);
    }
}
