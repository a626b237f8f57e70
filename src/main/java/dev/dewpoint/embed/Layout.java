package dev.dewpoint.embed;

import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Sketch;

/**
 * What the values of a node's {@link Sketch} mean: a projection of features, the mark, and a code for a mix of classes.
 * The mark says that a training node is within reach.
 */
final class Layout {
    static final int FEATURES = Sketch.MARK;
    static final int LABELS = Sketch.WIDTH - FEATURES - 1;
    

    /** Signs that change nothing but the mark, which they drop. */
static final float[] KEEP = signs(0);

private Layout() {}

    /** Adds the code of one class: a place of its own or, where there are too many classes, random signs. */
    static void addClass(int index, int classCount, long seed, float[] into) {
        if (classCount <= LABELS) {
            into[FEATURES + 1 + index] += 1;
            return;
        }
        long bits = Seeds.mix(seed, index);
        for (int place = 0; place < LABELS; place++) {
            into[FEATURES + 1 + place] += sign(bits, place);
        }
    }

    static float sign(long bits, int place) {
        return (float) (1 - 2 * (int) (bits >>> place & 1));
    }

    /** Random signs on the features, which make what different relations bring nearly orthogonal. */
    static float[] signs(long bits) {
        float[] signs = new float[Sketch.WIDTH];
        for (int place = 0; place < Sketch.WIDTH; place++) {
            signs[place] = place < FEATURES ? sign(bits, place) : place == Sketch.MARK ? 0 : 1;
        }
        return signs;
    }
}
