package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.function.Supplier;

/**
 * The paper's rule (Eq. 20 to 22): an edge stays where the sigmoid of its density, less the relation's mean density,
 * exceeds delta. That mean moves with every change, so every row is looked at in every epoch.
 */
final class DenseEdges implements EdgeRule {
    private static final double EPSILON = 1e-9;

    /** Densities closer than this are equal, whatever their sum rounds to. */
    private static final double TOLERANCE = 1e-9;

    private final Clusterer clusterer;
    private final Schema.Direction direction;
    private final double threshold;
    private final Runs runs = new Runs();

    private DenseEdges(Clusterer clusterer, Schema.Direction direction, double threshold) {
        this.clusterer = clusterer;
        this.direction = direction;
        this.threshold = threshold;
    }

    /** Finds the mean density over all shards, which must all call this. */
    static Supplier<EdgeRule> agree(
            Peers peers, Method.HgcRc method, Clusterer clusterer, Schema.Direction direction, SortedLists counts) {
        DoubleSummaryStatistics local = new DoubleSummaryStatistics();
        DenseEdges any = new DenseEdges(clusterer, direction, 0);
        for (int row = 0; row < counts.rows(); row++) {
            Runs runs = counts.runs(row, any.runs);
            for (int run = 0; run < runs.size(); run++) {
                local.accept(any.density(row, run));
            }
        }
        double[] all = {0, 0, Double.POSITIVE_INFINITY, 0};
        Mail mail = new Mail(peers);
        mail.toAll().doubles(new double[] {(double) local.getCount(), local.getSum(), local.getMin(), local.getMax()});
        mail.deliver((sender, in) -> {
            double[] part = in.doubles();
            all[0] += part[0];
            all[1] += part[1];
            all[2] = Math.min(all[2], part[2]);
            all[3] = Math.max(all[3], part[3]);
        });
        // Where all are equal, none exceeds the mean, and the rule would drop the whole relation.
        boolean allEqual = all[3] <= all[2] * (1 + TOLERANCE);
        double threshold =
                allEqual ? 0 : all[1] / all[0] + Math.log(method.delta() / (1 - method.delta())) / method.alpha();
        return () -> new DenseEdges(clusterer, direction, threshold);
    }

    @Override
    public int[] choose(SortedLists counts, int row) {
        counts.runs(row, runs);
        IntArrayList kept = new IntArrayList();
        for (int run = 0; run < runs.size(); run++) {
            if (density(row, run) > threshold) {
                kept.add(runs.column(run));
                kept.add(runs.count(run));
            }
        }
        return kept.toIntArray();
    }

    private double density(int row, int run) {
        double pairs =
                (double) clusterer.sizeOf(direction.to(), row) * clusterer.sizeOf(direction.from(), runs.column(run));
        return runs.count(run) / (pairs + EPSILON);
    }
}
