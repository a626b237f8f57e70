package dev.dewpoint.embed;

import java.util.Arrays;
import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Sketch;
/**
 * What the values of a node's {@link Sketch} mean: first a projection of features, then a code for a mix of classes, and
 * last the mark, which says that a training node is within reach. The classes take what they need, up to half.
 */
final class Layout {
    /** The features take a whole number of these. */
    static final int BLOCK = 8;

    final long seed;

    /** How many values the features have. */
    final int features;

    // Masks for the two parts.
    final float[] featurePart = new float[Sketch.WIDTH];
    final float[] labelPart = new float[Sketch.WIDTH];

    private final int classCount;

    Layout(int classCount, long seed) {
        this.classCount = classCount;
        this.seed = seed;
        features = Math.max(Sketch.WIDTH / 2, (Sketch.MARK - classCount) / BLOCK * BLOCK);
        Arrays.fill(featurePart, 0, features, 1);
        Arrays.fill(labelPart, features, Sketch.MARK, 1);
    }

    /** Adds the code of one class: a place of its own or, where there are too many classes, random signs. */
    void addClass(int index, float[] into) {
        if (features + classCount <= Sketch.MARK) {
            into[features + index] += 1;
            return;
        }
        long bits = Seeds.mix(seed, index);
        for (int place = features; place < Sketch.MARK; place++) {
            into[place] += sign(bits, place);
        }
    }

    /** The features with random signs, which make what different relations bring nearly orthogonal. */
    float[] signedFeaturePart(int level, String path) {
        long bits = Seeds.mix(seed + level, path);
        float[] signs = new float[Sketch.WIDTH];
        for (int place = 0; place < features; place++) {
            signs[place] = sign(bits, place);
        }
        return signs;
    }

    static float sign(long bits, int place) {
        return (float) (1 - 2 * (int) (bits >>> place & 1));
    }
}
