package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.KMeans;
import dev.dewpoint.base.math.Spectral;
import dev.dewpoint.core.embed.Embedding;

/** How the sample of one cell is divided into rows. */
public interface Clustering {
    /** {@code clusters} has one for each point, or is empty where each belongs to its nearest centroid. */
    record Fit(float[][] centroids, int[] clusters) {}

    /** For cutting a cell into smaller ones, and for the paper's method without spectral clustering. */
    Clustering K_MEANS = new KMeansClustering(false);

    /** How many nodes it wants to see for this many rows. */
    int sampleSize(int rows);

    /** {@code start} has the centroids of the rows that carry on, which stay first. */
    Fit fit(float[][] points, float[][] start, int rows, boolean support, long seed);

    /** Whether it makes use of a start. */
    boolean resumes();

    /** {@code byInfluence} lets a support node count for its degree, so that rows go where the edges are. */
    record KMeansClustering(boolean byInfluence) implements Clustering {
        private static final int SAMPLE_PER_ROW = 32;
        private static final int MIN_SAMPLE = 2048;
        private static final int COLD_ROUNDS = 6;
        private static final int WARM_ROUNDS = 3;

        /** With few rows, much depends on the luck of the start, and several tries cost little. */
        private static final int FEW_ROWS = 40;

        private static final int TRIES = 5;

        @Override
        public int sampleSize(int rows) {
            return Math.max(MIN_SAMPLE, SAMPLE_PER_ROW * rows);
        }

        @Override
        public Fit fit(float[][] points, float[][] start, int rows, boolean support, long seed) {
            float[] weights = new float[points.length];
            for (int point = 0; point < points.length; point++) {
                weights[point] = byInfluence && support ? Embedding.influence(points[point]) : 1;
            }
            float[][] best =
                    KMeans.fit(points, weights, start, rows, start.length == 0 ? COLD_ROUNDS : WARM_ROUNDS, seed);
            for (int attempt = 1; attempt < TRIES && byInfluence && rows <= FEW_ROWS; attempt++) {
                float[][] other = KMeans.fit(points, weights, new float[0][], rows, COLD_ROUNDS, seed + attempt);
                best = other.length >= start.length
                                && KMeans.cost(points, weights, other) < KMeans.cost(points, weights, best)
                        ? other
                        : best;
            }
            return new Fit(best, new int[0]);
        }

        @Override
        public boolean resumes() {
            return true;
        }
    }

    /** Its cost is quadratic in the sample. Nodes beyond that, and those that come later, join the nearest mean. */
    record SpectralClustering() implements Clustering {
        private static final int SAMPLE = 8192;

        @Override
        public int sampleSize(int rows) {
            return Math.max(SAMPLE, 2 * rows);
        }

        @Override
        public Fit fit(float[][] points, float[][] start, int rows, boolean support, long seed) {
            int[] clusters = Spectral.cluster(points, rows, seed);
            return new Fit(KMeans.means(points, clusters, Math.min(rows, points.length)), clusters);
        }

        @Override
        public boolean resumes() {
            return false;
        }
    }
}
