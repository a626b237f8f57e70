package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Apportion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Decides which cells to dissolve, split and fit again. It reads only what every shard has a copy of, so all reach the
 * same plan. Whatever the budget demands is done at once. The rest is limited in proportion to the round's change,
 * because every node that moves costs its degree.
 */
final class Planner {
    /** A role with up to this many rows is one cell. Beyond that, two levels are cheaper than one flat k-means. */
    private static final int FLAT_ROWS = 256;

    private static final int MIN_CELL_ROWS = 64;
    private static final double STALE_SHARE = 0.25;
    private static final double QUOTA_SLACK = 0.1;

    private final Budget budget;
    private final List<List<Cell>> groups = new ArrayList<>();
    private final long credit;

    /** Fit {@code cell} with {@code rows} centroids. */
    record Job(Cell cell, int rows) {}

    /** {@code credit} is how many nodes the optional work may cover. */
    Planner(Roles roles, Budgeting budgeting, List<Cells> cells, Extent extent, long credit) {
        this.credit = credit;
        int[][] sizes = new int[cells.size()][];
        for (int type = 0; type < cells.size(); type++) {
            sizes[type] = new int[roles.count(type)];
            Map<Integer, List<Cell>> byRole = new TreeMap<>();
            for (Cell cell : cells.get(type).all()) {
                sizes[type][cell.role] += cell.size;
                byRole.computeIfAbsent(cell.role, role -> new ArrayList<>()).add(cell);
            }
            groups.addAll(byRole.values());
        }
        budget = budgeting.share(extent, sizes);
    }

    /** Cells that have become too small for their own rows. The largest of a role always stays. */
    List<Cell> dissolutions() {
        List<Cell> dissolved = new ArrayList<>();
        for (List<Cell> group : groups) {
            int quota = quotaOf(group);
            double rowsPerNode = rowsPerNode(group);
            Cell largest = Collections.max(group, Comparator.comparingInt(cell -> cell.size));
            for (Cell cell : group) {
                if (!cell.equals(largest)
                        && (quota < FLAT_ROWS / 2 || cell.size * rowsPerNode < cellRows(quota) / 16.0)) {
                    dissolved.add(cell);
                }
            }
        }
        return dissolved;
    }

    /** Cells that have become too large, each with the number of cells to make of it. */
    List<Job> splits() {
        List<Job> splits = new ArrayList<>();
        for (List<Cell> group : groups) {
            int cellRows = cellRows(quotaOf(group));
            double rowsPerNode = rowsPerNode(group);
            for (Cell cell : group) {
                int rows = (int) (cell.size * rowsPerNode);
                if (rows > Math.max(FLAT_ROWS, 3 * cellRows) && urgency(new Job(cell, rows)) >= 1) {
                    splits.add(new Job(cell, rows / cellRows));
                }
            }
        }
        return splits;
    }

    /** The cells to fit again, after which the rows are within the budget. */
    List<Job> refits() {
        List<Job> waiting = new ArrayList<>();
        long held = 0;
        for (List<Cell> group : groups) {
            int[] quotas = Apportion.bySize(
                    quotaOf(group), group.stream().mapToInt(cell -> cell.size).toArray());
            for (int at = 0; at < quotas.length; at++) {
                if (quotas[at] > 0) {
                    waiting.add(new Job(group.get(at), quotas[at]));
                    held += group.get(at).heldRows();
                }
            }
        }
        List<Job> chosen = new ArrayList<>();
        List<Job> others = new ArrayList<>();
        waiting.sort(Comparator.comparingDouble(Planner::urgency).reversed());
        long covered = 0;
        for (Job job : waiting) {
            if (job.cell().granted == 0 || (urgency(job) >= 1 && covered <= credit)) {
                chosen.add(job);
                covered += job.cell().size;
                held += job.rows() - job.cell().heldRows();
            } else {
                others.add(job);
            }
        }
        others.sort(Comparator.comparingInt(job -> job.rows() - job.cell().heldRows()));
        for (Job job : others) {
            if (held > budget.total()) {
                chosen.add(job);
                held += job.rows() - job.cell().heldRows();
            }
        }
        return chosen;
    }

    /** 1 or more where a cell is due, for its staleness or for the gap between its rows and its quota. */
    private static double urgency(Job job) {
        Cell cell = job.cell();
        double gap = Math.abs(job.rows() - cell.granted) / Math.max(1, QUOTA_SLACK * job.rows());
        return Math.max(gap, cell.staleness / (STALE_SHARE * cell.size));
    }

    private int quotaOf(List<Cell> group) {
        return budget.quotas()[group.get(0).type][group.get(0).role];
    }

    private double rowsPerNode(List<Cell> group) {
        return (double) quotaOf(group)
                / Math.max(1, group.stream().mapToLong(cell -> cell.size).sum());
    }

    /** The square root balances the cost of finding a node's cell against that of finding its row. */
    private static int cellRows(int quota) {
        return Math.max(MIN_CELL_ROWS, (int) Math.sqrt(quota));
    }
}
