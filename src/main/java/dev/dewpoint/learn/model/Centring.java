package dev.dewpoint.learn.model;

import dev.dewpoint.base.math.Vectors;

/**
 * Takes the mean of all training rows so far from one channel. Rows that average many nodes differ little beside what
 * they share. A row of zeros lacks the metapath: it stays as it is, and so counts as typical.
 */
final class Centring {
    /** In training, one row in so many loses the metapath, so that nothing is learnt from which rows lack it. */
    private static final int DROPPED_EVERY = 4;

    private final Workspace workspace;
    private final int width;

    // These get no gradient. They are parameters so as to be kept, copied and saved with the weights.
    private final Parameter mean;
    private final Parameter count;

    Centring(Workspace workspace, int width) {
        this.workspace = workspace;
        this.width = width;
        mean = workspace.constant(width, 0);
        count = workspace.constant(1, 0);
    }

    float[] apply(float[] rows) {
        if (workspace.training) {
            include(rows);
        }
        float[] centred = new float[rows.length];
        for (int start = 0; start < rows.length; start += width) {
            boolean dropped = workspace.training && workspace.random.nextInt(DROPPED_EVERY) == 0;
            if (!dropped && !isEmpty(rows, start)) {
                System.arraycopy(rows, start, centred, start, width);
                Vectors.addScaled(mean.values, 0, -1, centred, start, width);
            }
        }
        return centred;
    }

    /** Step by step, so that a channel which never varies is centred to exactly zero. */
    private void include(float[] rows) {
        float[] means = mean.values;
        for (int start = 0; start < rows.length; start += width) {
            if (!isEmpty(rows, start)) {
                float share = 1 / ++count.values[0];
                for (int column = 0; column < width; column++) {
                    means[column] += share * (rows[start + column] - means[column]);
                }
            }
        }
    }

    private boolean isEmpty(float[] rows, int start) {
        for (int at = start; at < start + width; at++) {
            if (rows[at] != 0) {
                return false;
            }
        }
        return true;
    }
}
