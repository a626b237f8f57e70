package dev.dewpoint.base.math;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Lloyd's algorithm, started from given centroids and topped up with random distinct points. */
public final class KMeans {
    private static final int GRAIN = 1024;

    private KMeans() {}

    public static float[][] fit(float[][] points, float[][] start, int k, int rounds, long seed) {
        return fit(points, ones(points.length), start, k, rounds, seed);
    }

    /**
     * Returns up to {@code k} centroids, fewer where the points have too few distinct values. The first ones continue
     * those of {@code start}, which has at most {@code k}.
     */
    public static float[][] fit(float[][] points, float[] weights, float[][] start, int k, int rounds, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[][] centroids = topUp(points, weights, start, k, random);
        int[] before = {};
        for (int round = 0; round < rounds; round++) {
            int[] nearest = assign(points, centroids);
            if (Arrays.equals(nearest, before)) {
                break;
            }
            before = nearest;
            centroids = means(points, weights, nearest, centroids.length, random);
        }
        return centroids;
    }

    public static int[] assign(float[][] points, float[][] centroids) {
        Centroids prepared = new Centroids(centroids);
        int[] nearest = new int[points.length];
        Parallel.ranges(points.length, GRAIN, (from, to) -> prepared.nearest(points, from, to, nearest, from));
        return nearest;
    }

    public static float[] mean(float[][] points) {
        return means(points, new int[points.length], 1)[0];
    }

    public static float[][] means(float[][] points, int[] clusters, int k) {
        return means(points, ones(points.length), clusters, k, new SplittableRandom(0));
    }

    /** Draws by weight without replacement: each point waits a random time, shorter for a heavier one. */
    private static float[][] topUp(float[][] points, float[] weights, float[][] start, int k, SplittableRandom random) {
        List<float[]> centroids = new ArrayList<>(Arrays.asList(start));
        Set<FloatBuffer> taken = new HashSet<>();
        centroids.forEach(centroid -> taken.add(FloatBuffer.wrap(centroid)));
        long[] queue = new long[start.length < k ? points.length : 0];
        Arrays.setAll(
                queue,
                point -> (long) Float.floatToIntBits((float) random.nextExponential() / weights[point]) << 32 | point);
        LongArrays.radixSort(queue);
        for (int next = 0; next < queue.length && centroids.size() < k; next++) {
            if (taken.add(FloatBuffer.wrap(points[(int) queue[next]]))) {
                centroids.add(points[(int) queue[next]]);
            }
        }
        return centroids.toArray(new float[0][]);
    }

    private static float[][] means(float[][] points, float[] weights, int[] clusters, int k, SplittableRandom random) {
        float[][] sums = new float[k][points[0].length];
        float[] totals = new float[k];
        for (int point = 0; point < points.length; point++) {
            Vectors.addScaled(points[point], weights[point], sums[clusters[point]]);
            totals[clusters[point]] += weights[point];
        }
        for (int cluster = 0; cluster < k; cluster++) {
            if (totals[cluster] == 0) {
                // A random point most likely lies in a large cluster, which is the one to split.
                sums[cluster] = points[random.nextInt(points.length)];
            } else {
                Vectors.scale(sums[cluster], 1 / totals[cluster]);
            }
        }
        return sums;
    }

    /** The weighted sum of the squared distances from the points to their nearest centroids. */
    public static double cost(float[][] points, float[] weights, float[][] centroids) {
        int[] nearest = assign(points, centroids);
        double cost = 0;
        for (int point = 0; point < points.length; point++) {
            cost += weights[point] * Centroids.squaredDistance(points[point], centroids[nearest[point]]);
        }
        return cost;
    }

    private static float[] ones(int count) {
        float[] ones = new float[count];
        Arrays.fill(ones, 1);
        return ones;
    }
}
