package dev.dewpoint.math;

import java.util.function.ObjIntConsumer;

/** Points prepared for finding, for many other points, the nearest of them. */
public final class Centroids {
    private final float[][] points;
    private final Affine scores;

    public Centroids(float[][] points) {
        this.points = points;
        int width = points[0].length;
        // Half the squared distance, less the part that is the same for every centroid.
        scores = new Affine(width, points.length);
        for (int index = 0; index < points.length; index++) {
            float norm = 0;
            for (int column = 0; column < width; column++) {
                scores.setWeight(column, index, -points[index][column]);
                norm += points[index][column] * points[index][column];
            }
            scores.setBias(index, norm / 2);
        }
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
        float[][] outputs = scores.newOutputs();
        for (int first = from; first < to; first += Affine.ROWS) {
            scores.apply(rows, first, to, outputs);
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
