package dev.dewpoint.embed;

import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Sketch;
/**
 * What the values of a node's {@link Sketch} mean: first a projection of features, then a code for a mix of classes, and
 * last the mark, which says that a training node is within reach. The classes take what they need, up to half.
 */
record Layout(int classCount, long seed) {
    /** The features take a whole number of these. */
    static final int BLOCK = 8;

    /** Signs that change nothing but the mark, which they drop. */
    static final float[] KEEP = signs(0, 0);

    /** How many values the features have. */
    int features() {
        return Math.max(Sketch.WIDTH / 2, (Sketch.MARK - classCount) / BLOCK * BLOCK);
    }

    /** Adds the code of one class: a place of its own or, where there are too many classes, random signs. */
    void addClass(int index, float[] into) {
        if (features() + classCount <= Sketch.MARK) {
            into[features() + index] += 1;
            return;
        }
        long bits = Seeds.mix(seed, index);
        for (int place = features(); place < Sketch.MARK; place++) {
            into[place] += sign(bits, place);
        }
    }

    /** Random signs on the features, which make what different relations bring nearly orthogonal. */
    float[] signs(int level, String path) {
        return signs(Seeds.mix(seed + level, path), features());
    }

    static float sign(long bits, int place) {
        return (float) (1 - 2 * (int) (bits >>> place & 1));
    }

    private static float[] signs(long bits, int features) {
        float[] signs = new float[Sketch.WIDTH];
        for (int place = 0; place < Sketch.MARK; place++) {
            signs[place] = place < features ? sign(bits, place) : 1;
        }
        return signs;
    }
}
