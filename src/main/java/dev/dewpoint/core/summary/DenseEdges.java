package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Runs;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.function.Supplier;

/**
 * The paper's rule (Eq. 20 to 22): an edge stays where the sigmoid of its density, less the relation's mean density,
 * exceeds delta. That mean moves with every change, so every row is looked at in every epoch.
 */
public final class DenseEdges implements EdgeRule {
    private static final double EPSILON = 1e-9;

    /** Densities closer than this are equal, whatever their sum rounds to. */
    private static final double TOLERANCE = 1e-9;

    private final Rows grouping;
    private final Schema.Direction direction;
    private final double threshold;
    private final Runs runs = new Runs();

    private DenseEdges(Rows grouping, Schema.Direction direction, double threshold) {
        this.grouping = grouping;
        this.direction = direction;
        this.threshold = threshold;
    }

    public record Maker(double alpha, double delta) implements EdgeRule.Maker {
        @Override
        public Supplier<EdgeRule> make(Peers peers, Rows rows, Schema.Direction direction, Adjacency counts) {
            return agree(peers, Math.log(delta / (1 - delta)) / alpha, rows, direction, counts);
        }

        @Override
        public boolean isGlobal() {
            return true;
        }
    }

    /** Finds the mean density over all shards, which an edge must exceed by {@code margin}. */
    private static Supplier<EdgeRule> agree(
            Peers peers, double margin, Rows grouping, Schema.Direction direction, Adjacency counts) {
        DoubleSummaryStatistics local = new DoubleSummaryStatistics();
        DenseEdges any = new DenseEdges(grouping, direction, 0);
        for (int row = 0; row < counts.slots(); row++) {
            Runs runs = counts.runs(row, any.runs);
            for (int run = 0; run < runs.size(); run++) {
                local.accept(any.density(row, run));
            }
        }
        double[] all = {0, 0, Double.POSITIVE_INFINITY, 0};
        Mail mail = new Mail(peers);
        mail.toAll().doubles(new double[] {(double) local.getCount(), local.getSum(), local.getMin(), local.getMax()});
        mail.deliver(Phase.DENSITY, (sender, in) -> {
            double[] part = in.doubles();
            all[0] += part[0];
            all[1] += part[1];
            all[2] = Math.min(all[2], part[2]);
            all[3] = Math.max(all[3], part[3]);
        });
        // Where all are equal, none exceeds the mean, and the rule would drop the whole relation.
        boolean allEqual = all[3] <= all[2] * (1 + TOLERANCE);
        double threshold = allEqual ? 0 : all[1] / all[0] + margin;
        return () -> new DenseEdges(grouping, direction, threshold);
    }

    @Override
    public int[] choose(Adjacency counts, int row) {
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
        double pairs = (double) grouping.size(direction.to(), row) * grouping.size(direction.from(), runs.column(run));
        return runs.count(run) / (pairs + EPSILON);
    }
}
