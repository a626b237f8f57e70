package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.config.Config;
import java.util.Arrays;

/** The paper's budgets. */
public final class PaperBudgeting extends Budgeting {
    private final boolean ofTraining;

    /** Eq. 8 applies the ratio to the training nodes, and Eq. 5 to all target nodes. */
    public PaperBudgeting(Config.Condense settings, boolean ofTraining) {
        super(settings);
        this.ofTraining = ofTraining;
    }

    @Override
    long trainingRows(long total, double cappedRatio, long targets, int[] classes, int[] support) {
        return floor(cappedRatio * (ofTraining ? Apportion.sum(classes) : targets));
    }

    /** Eq. 13, unless the classes' minimums or {@code max_nodes} leave less. */
    @Override
    int[] supportRows(long rows, long total, int[] sizes, Extent extent) {
        return Apportion.bySize(
                rows,
                Arrays.stream(sizes)
                        .map(size -> size == 0 ? 0 : (int) Math.max(1, floor(ratio * size)))
                        .toArray());
    }
}
