package dev.dewpoint.core.embed;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Centroids;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.core.store.Durable;

/**
 * The mean code of all training labels, the same on every shard. Sketches carry a label's difference from it. Otherwise
 * every mix that has been averaged over a few hops would look alike.
 */
final class LabelPrior extends Durable {
    /** Squared. A change costs a whole new embedding, so it must also exceed what chance explains. */
    private static final double TOLERANCE = 0.001;

    private static final double CHANCE = 2;

    private final Layout layout;
    private float[] mean = new float[Sketch.WIDTH];

    LabelPrior(Layout layout) {
        this.layout = layout;
    }

    float[] mean() {
        return mean;
    }

    /** Takes the labels by class, and last their number. Returns whether the mean was replaced. */
    boolean refresh(long[] counts) {
        long labels = counts[counts.length - 1];
        float[] current = new float[Sketch.WIDTH];
        for (int index = 0; index < counts.length - 1 && labels > 0; index++) {
            layout.addClass(index, (float) counts[index] / labels, current);
        }
        // The first labels must not be compared with nothing, however few they are.
        boolean first = labels > 0 && Vectors.dot(mean, mean) == 0 && Vectors.dot(current, current) > 0;
        if (!first && (labels == 0 || Centroids.squaredDistance(current, mean) <= TOLERANCE + CHANCE / labels)) {
            return false;
        }
        mean = current;
        changed(0);
        return true;
    }

    @Override
    protected int keyCount() {
        return 1;
    }

    @Override
    protected long liveBytes() {
        return (long) Float.BYTES * Sketch.WIDTH;
    }

    @Override
    protected void writeEntry(int key, ByteWriter out) {
        out.floats(mean);
    }

    @Override
    protected void readEntry(int key, ByteReader in) {
        mean = in.floats();
    }
}
