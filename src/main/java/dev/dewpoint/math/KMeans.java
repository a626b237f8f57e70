package dev.dewpoint.math;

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

    /**
     * Returns up to {@code k} centroids, fewer where the points have too few distinct values. The first ones continue
     * those of {@code start}, which has at most {@code k}.
     */
    public static float[][] fit(float[][] points, float[][] start, int k, int rounds, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[][] centroids = topUp(points, start, k, random);
        int[] nearest = new int[points.length];
        int[] before = {};
        for (int round = 0; round < rounds; round++) {
            Centroids prepared = new Centroids(centroids);
            Parallel.ranges(points.length, GRAIN, (from, to) -> prepared.nearest(points, from, to, nearest, from));
            if (Arrays.equals(nearest, before)) {
                break;
            }
            before = nearest.clone();
            centroids = means(points, nearest, centroids.length, random);
        }
        return centroids;
    }

    public static float[] mean(float[][] points) {
        return means(points, new int[points.length], 1, new SplittableRandom(0))[0];
    }

    private static float[][] topUp(float[][] points, float[][] start, int k, SplittableRandom random) {
        List<float[]> centroids = new ArrayList<>(Arrays.asList(start));
        Set<FloatBuffer> taken = new HashSet<>();
        centroids.forEach(centroid -> taken.add(FloatBuffer.wrap(centroid)));
        float[][] deck = points.clone();
        for (int left = deck.length; left > 0 && centroids.size() < k; left--) {
            int pick = random.nextInt(left);
            if (taken.add(FloatBuffer.wrap(deck[pick]))) {
                centroids.add(deck[pick]);
            }
            deck[pick] = deck[left - 1];
        }
        return centroids.toArray(new float[0][]);
    }

    private static float[][] means(float[][] points, int[] nearest, int k, SplittableRandom random) {
        float[][] sums = new float[k][points[0].length];
        int[] sizes = new int[k];
        for (int point = 0; point < points.length; point++) {
            Vectors.add(points[point], sums[nearest[point]]);
            sizes[nearest[point]]++;
        }
        for (int cluster = 0; cluster < k; cluster++) {
            if (sizes[cluster] == 0) {
                // A random point most likely lies in a large cluster, which is the one to split.
                sums[cluster] = points[random.nextInt(points.length)];
                continue;
            }
            for (int column = 0; column < sums[cluster].length; column++) {
                sums[cluster][column] /= sizes[cluster];
            }
        }
        return sums;
    }
}
