package dev.dewpoint.base.math;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Spectral clustering after Ng, Jordan and Weiss: k-means on the leading eigenvectors of the normalised graph of nearest
 * neighbours. Only the space that those span matters to k-means, so subspace iteration finds it without an eigensolver.
 */
public final class Spectral {
    private static final int NEIGHBOURS = 10;
    private static final int ITERATIONS = 4;

    /** Products between two orthonormalisations; more would lose the weaker directions to rounding. */
    private static final int POWER = 10;

    private static final int KMEANS_ROUNDS = 15;

    /** Each point has {@code neighbours.length / n} edges, which count both ways. */
    private record Affinity(int[] neighbours, float[] weights) {}

    private Spectral() {}

    /** A cluster below {@code k} for each point; some may be empty. */
    public static int[] cluster(float[][] points, int k, long seed) {
        if (k >= points.length || k == 1) {
            return IntStream.range(0, points.length).map(point -> point % k).toArray();
        }
        Affinity affinity = affinity(points);
        SplittableRandom random = new SplittableRandom(seed);
        float[][] basis = new float[k][points.length];
        for (float[] vector : basis) {
            for (int point = 0; point < vector.length; point++) {
                vector[point] = random.nextFloat(-1, 1);
            }
        }
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            Parallel.each(k, index -> {
                for (int step = 0; step < POWER; step++) {
                    basis[index] = walk(affinity, basis[index]);
                }
            });
            orthonormalise(basis);
        }
        float[][] coordinates = new float[points.length][k];
        for (int point = 0; point < points.length; point++) {
            for (int index = 0; index < k; index++) {
                coordinates[point][index] = basis[index][point];
            }
            normalise(coordinates[point]);
        }
        return KMeans.assign(coordinates, KMeans.fit(coordinates, new float[0][], k, KMEANS_ROUNDS, seed));
    }

    private static Affinity affinity(float[][] points) {
        int count = Math.min(NEIGHBOURS, points.length - 1);
        int[] neighbours = new int[points.length * count];
        Centroids all = new Centroids(points);
        Parallel.ranges(
                points.length,
                256,
                (from, to) -> all.score(points, from, to, (scores, point) -> {
                    scores[point] = Float.POSITIVE_INFINITY;
                    for (int rank = 0; rank < count; rank++) {
                        int nearest = Affine.leastOf(scores);
                        neighbours[point * count + rank] = nearest;
                        scores[nearest] = Float.POSITIVE_INFINITY;
                    }
                }));
        int[] degrees = new int[points.length];
        Arrays.fill(degrees, count);
        Arrays.stream(neighbours).forEach(neighbour -> degrees[neighbour]++);
        float[] weights = new float[neighbours.length];
        for (int edge = 0; edge < weights.length; edge++) {
            weights[edge] = (float) (1 / Math.sqrt((double) degrees[edge / count] * degrees[neighbours[edge]]));
        }
        return new Affinity(neighbours, weights);
    }

    /** Multiplies by the identity plus the affinity, which has the same eigenvectors and no negative eigenvalue. */
    private static float[] walk(Affinity affinity, float[] vector) {
        float[] product = vector.clone();
        int count = affinity.neighbours().length / vector.length;
        for (int point = 0; point < vector.length; point++) {
            float sum = 0;
            for (int edge = point * count; edge < (point + 1) * count; edge++) {
                int neighbour = affinity.neighbours()[edge];
                sum += affinity.weights()[edge] * vector[neighbour];
                product[neighbour] += affinity.weights()[edge] * vector[point];
            }
            product[point] += sum;
        }
        return product;
    }

    /** Modified Gram-Schmidt. */
    private static void orthonormalise(float[][] vectors) {
        for (int index = 0; index < vectors.length; index++) {
            float[] unit = normalise(vectors[index]);
            for (int later = index + 1; later < vectors.length; later++) {
                Vectors.addScaled(unit, -Vectors.dot(unit, vectors[later]), vectors[later]);
            }
        }
    }

    private static float[] normalise(float[] vector) {
        float factor = (float) (1 / Math.max(1e-15, Math.sqrt(Vectors.dot(vector, vector))));
        for (int at = 0; at < vector.length; at++) {
            vector[at] *= factor;
        }
        return vector;
    }
}
