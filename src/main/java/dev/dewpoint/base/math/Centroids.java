package dev.dewpoint.base.math;

import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Points prepared for finding, for many other points, the nearest of them. */
public final class Centroids {
    private final float[][] points;

    /** Built on first use: it takes 8 KB even for one point, and most cells of a graph with many classes have one. */
    private volatile @Nullable Affine scores;

    public Centroids(float[][] points) {
        this.points = points;
    }

    private Affine scores() {
        Affine map = scores;
        if (map != null) {
            return map;
        }
        int width = points[0].length;
        // Half the squared distance, less the part that is the same for every centroid.
        map = new Affine(width, points.length);
        for (int index = 0; index < points.length; index++) {
            float norm = 0;
            for (int column = 0; column < width; column++) {
                map.setWeight(column, index, -points[index][column]);
                norm += points[index][column] * points[index][column];
            }
            map.setBias(index, norm / 2);
        }
        scores = map;
        return map;
    }

    public float[][] points() {
        return points;
    }

    /** Writes the nearest centroid of {@code rows[from..to)} to {@code nearest}, starting at {@code at}. */
    public void nearest(float[][] rows, int from, int to, int[] nearest, int at) {
        score(rows, from, to, (outputs, row) -> nearest[at + row - from] = Affine.leastOf(outputs));
    }

    /** Lends {@code sink} each row's scores, which rise with the distance to each centroid. */
    void score(float[][] rows, int from, int to, ObjIntConsumer<float[]> sink) {
        Affine map = scores();
        float[][] outputs = map.newOutputs();
        for (int first = from; first < to; first += Affine.ROWS) {
            map.apply(rows, first, to, outputs);
            for (int row = first; row < Math.min(to, first + Affine.ROWS); row++) {
                sink.accept(outputs[row - first], row);
            }
        }
    }

    public static float squaredDistance(float[] a, float[] b) {
        float sum = 0;
        for (int column = 0; column < a.length; column++) {
            sum += (a[column] - b[column]) * (a[column] - b[column]);
        }
        return sum;
    }
}
