package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.config.Config;
import java.util.Arrays;

/** How a method shares out the rows that a snapshot may have. */
public abstract sealed class Budgeting permits SharedBudgeting, PaperBudgeting {
    final double ratio;
    private final long maxNodes;

    Budgeting(Config.Condense settings) {
        ratio = settings.ratio();
        maxNodes = settings.maxNodes();
    }

    /** The rows for all training nodes. {@code cappedRatio} is what {@code max_nodes} leaves of the ratio. */
    abstract long trainingRows(long total, double cappedRatio, long targets, int[] classes, int[] support);

    /** Per class, its share of {@code rows}. */
    int[] classRows(long rows, int[] classes) {
        return Apportion.bySize(rows, classes);
    }

    /** Per type, its share of {@code rows}. */
    abstract int[] supportRows(long rows, long total, int[] sizes, Extent extent);

    /** {@code sizes} has, per type and role, the nodes that need a row. */
    final Budget share(Extent extent, int[][] sizes) {
        int target = extent.schema().target();
        long total = 0;
        for (long population : extent.populations()) {
            total += population == 0 ? 0 : Math.max(1, floor(ratio * population));
        }
        double allowed = Math.min(1, (double) maxNodes / Math.max(1, total));
        int[] support =
                Arrays.stream(sizes).mapToInt(roles -> roles[Roles.SUPPORT]).toArray();
        int[] classes = sizes[target].clone();
        classes[Roles.SUPPORT] = 0;
        total = Math.max(Math.min(total, maxNodes), filled(support) + filled(classes));
        long training = trainingRows(total, allowed * ratio, extent.populations()[target], classes, support);
        int[][] quotas = new int[sizes.length][1];
        quotas[target] = classRows(Math.min(training, total - filled(support)), classes);
        int[] supportQuotas = supportRows(total - Apportion.sum(quotas[target]), total, support, extent);
        for (int type = 0; type < sizes.length; type++) {
            quotas[type][Roles.SUPPORT] = supportQuotas[type];
        }
        return new Budget(total, quotas);
    }

    /** So that 0.29 of 100 is 29. */
    static long floor(double value) {
        return (long) (value + 1e-9);
    }

    static long filled(int[] sizes) {
        return Arrays.stream(sizes).filter(size -> size > 0).count();
    }
}
