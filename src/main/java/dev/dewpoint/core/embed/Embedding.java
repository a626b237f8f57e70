package dev.dewpoint.core.embed;

import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.state.Sketches;

/**
 * The top level's sketch as a point to cluster. It also has the logarithm of the node's degree, because a row's features
 * are a plain mean: a hub among leaves would carry all their edges and almost none of their features.
 */
public final class Embedding {
    static final int DEGREE = Sketch.MARK - 1;

    /** The logarithm is stored divided by this, to fit. */
    private static final float STORED_RANGE = 16;

    /** How far apart two nodes are whose degrees differ by a factor of e. */
    private static final float DEGREE_WEIGHT = 0.3f;

    private Embedding() {}

    /** Unpacks those of {@code slots[from..to)} into the first of {@code into}. */
    public static void unpack(Sketches embeddings, int[] slots, int from, int to, float[][] into) {
        int[] words = new int[(to - from) * Sketch.WORDS];
        embeddings.gather(slots, from, to, words);
        unpack(words, into);
    }

    /** Unpacks all of {@code words}. */
    public static void unpack(int[] words, float[][] into) {
        for (int at = 0; at < words.length / Sketch.WORDS; at++) {
            Sketch.unpack(words, at, into[at]);
            into[at][DEGREE] *= STORED_RANGE * DEGREE_WEIGHT;
        }
    }

    /** About the degree of the node, and at least 1. */
    public static float influence(float[] point) {
        return (float) Math.exp(point[DEGREE] / DEGREE_WEIGHT);
    }

    static float storedDegree(long degree) {
        return (float) Math.log1p((double) degree) / STORED_RANGE;
    }

    /** What the degree adds to the squared distance between two sketches. */
    static float degreeGap(int[] table, int row, int[] otherTable, int otherRow) {
        float gap = (Sketch.value(table, row, DEGREE) - Sketch.value(otherTable, otherRow, DEGREE))
                * STORED_RANGE
                * DEGREE_WEIGHT;
        return gap * gap;
    }
}
