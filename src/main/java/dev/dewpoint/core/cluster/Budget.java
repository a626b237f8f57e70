package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How many rows a snapshot may have, and how they are shared among types and roles. */
record Budget(long total, int[][] quotas) {
    /** A type this small stays whole where the budget allows: merging a few venues loses much and saves little. */
    private static final int SMALL_TYPE = 32;

    private static final double SMALL_TYPE_SHARE = 0.15;

    /** Training rows per row that Eq. 5 would give the target type. They are the only examples that a model has. */
    private static final double TRAINING_SHARE = 1.2;

    /** Keeps a small target type beside large others from being left with a handful of examples. */
    private static final double LEAST_TRAINING_SHARE = 0.125;

    /** A larger type gains little from more rows, as far more would be needed to tell its nodes apart. */
    private static final double SIZE_EXPONENT = 0.1;

    private static final double PATHS_EXPONENT = -0.25;

    /** {@code sizes} has, per type and role, the nodes that need a row. */
    static Budget share(Config.Condense settings, int target, Extent extent, int[][] sizes) {
        long[] populations = extent.populations();
        long total = 0;
        for (long population : populations) {
            total += population == 0 ? 0 : Math.max(1, floor(settings.ratio() * population));
        }
        double allowed = Math.min(1, (double) settings.maxNodes() / Math.max(1, total));
        int[] support =
                Arrays.stream(sizes).mapToInt(roles -> roles[Roles.SUPPORT]).toArray();
        int[] classes = sizes[target].clone();
        classes[Roles.SUPPORT] = 0;
        total = Math.max(Math.min(total, settings.maxNodes()), filled(support) + filled(classes));

        Method.HgcRc paper = settings.method() instanceof Method.HgcRc method ? method : null;
        double ratio = allowed * settings.ratio();
        long training;
        if (paper == null) {
            // Support keeps a fair part, and hands over the rows for which it has no nodes.
            long supporting = Apportion.sum(support);
            long wanted = floor(Math.max(TRAINING_SHARE * ratio * populations[target], LEAST_TRAINING_SHARE * total));
            training = Math.min(Math.max(wanted, total - supporting), total - Math.min(supporting, total / 4));
        } else {
            // Eq. 8 applies the ratio to the training nodes, and Eq. 5 to all target nodes.
            training = floor(ratio * (paper.budgetOfTraining() ? Apportion.sum(classes) : populations[target]));
        }
        int[][] quotas = new int[sizes.length][1];
        quotas[target] = Apportion.bySize(Math.min(training, total - filled(support)), classes);

        long rest = total - Apportion.sum(quotas[target]);
        int[] supportQuotas = paper == null
                ? shareSupport(rest, total, support, extent.paths())
                : shareByRatio(rest, settings.ratio(), support);
        for (int type = 0; type < sizes.length; type++) {
            quotas[type][Roles.SUPPORT] = supportQuotas[type];
        }
        return new Budget(total, quotas);
    }

    /** Eq. 13, unless the classes' minimums or {@code max_nodes} leave less. */
    private static int[] shareByRatio(long rows, double ratio, int[] sizes) {
        return Apportion.bySize(
                rows,
                Arrays.stream(sizes)
                        .map(size -> size == 0 ? 0 : (int) Math.max(1, floor(ratio * size)))
                        .toArray());
    }

    /** Small types stay whole. Of the others, one that a target node reaches by many paths needs fewer rows, as its errors average out. */
    private static int[] shareSupport(long rows, long total, int[] sizes, double[] paths) {
        int[] large = sizes.clone();
        int[] whole = new int[sizes.length];
        long rest = rows;
        for (int type = 0; type < sizes.length; type++) {
            if (sizes[type] <= Math.min(SMALL_TYPE, SMALL_TYPE_SHARE * total)
                    && rest - sizes[type] >= Math.max(rows / 2, filled(large) - 1)) {
                whole[type] = sizes[type];
                rest -= sizes[type];
                large[type] = 0;
            }
        }
        int[] quotas = Apportion.shares(
                rest,
                IntStream.range(0, large.length)
                        .mapToDouble(type -> StrictMath.pow(large[type], SIZE_EXPONENT)
                                * StrictMath.pow(paths[type], PATHS_EXPONENT))
                        .toArray(),
                large);
        Arrays.setAll(quotas, type -> quotas[type] + whole[type]);
        return quotas;
    }

    /** So that 0.29 of 100 is 29. */
    private static long floor(double value) {
        return (long) (value + 1e-9);
    }

    private static long filled(int[] sizes) {
        return Arrays.stream(sizes).filter(size -> size > 0).count();
    }
}
