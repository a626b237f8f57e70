package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.config.Config;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The default method's: one budget for the whole graph, spent where rows help a model most. */
public final class SharedBudgeting extends Budgeting {
    /** A type this small stays whole where the budget allows: merging a few venues loses much and saves little. */
    private static final int SMALL_TYPE = 32;

    private static final double SMALL_TYPE_SHARE = 0.15;

    /** Training rows per row that Eq. 5 would give the target type. They are the only examples that a model has. */
    private static final double TRAINING_SHARE = 1.2;

    /** Keeps a small target type beside large others from being left with a handful of examples. */
    private static final double LEAST_TRAINING_SHARE = 0.125;

    /** A larger type gains little from more rows, as far more would be needed to tell its nodes apart. */
    private static final double SIZE_EXPONENT = 0.1;

    /** Of the mean class's size. With a row or two, a model would learn little of a class, however it is weighted. */
    private static final double RARE_SHARE = 0.2;

    private static final double PATHS_EXPONENT = -0.25;

    public SharedBudgeting(Config.Condense settings) {
        super(settings);
    }

    /** Support keeps a fair part, and hands over the rows for which it has no nodes. */
    @Override
    long trainingRows(long total, double cappedRatio, long targets, int[] classes, int[] support) {
        long supporting = Apportion.sum(support);
        long wanted = floor(Math.max(TRAINING_SHARE * cappedRatio * targets, LEAST_TRAINING_SHARE * total));
        return Math.min(Math.max(wanted, total - supporting), total - Math.min(supporting, total / 4));
    }

    /** By size, where a rare class counts as larger than it is. */
    @Override
    int[] classRows(long rows, int[] classes) {
        double least = RARE_SHARE * Apportion.sum(classes) / Math.max(1, filled(classes));
        return Apportion.shares(
                rows,
                Arrays.stream(classes)
                        .mapToDouble(size -> Math.max(size, least))
                        .toArray(),
                classes);
    }

    /** Small types stay whole. Of the others, one that a target node reaches by many paths needs fewer rows, as its errors average out. */
    @Override
    int[] supportRows(long rows, long total, int[] sizes, Extent extent) {
        double[] paths = extent.paths();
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
}
