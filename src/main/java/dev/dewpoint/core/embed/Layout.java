package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.math.Sketch;
import java.util.Arrays;

/**
 * What the values of a node's {@link Sketch} mean: first a projection of features, then a code for a mix of classes, the
 * {@link Embedding}'s degree, and last the mark, which says that a training node is within reach. The classes take what they need, up to half.
 */
public final class Layout {
    /** The features take a whole number of these. */
    static final int BLOCK = 8;

    final long seed;

    /** How many values the features have. */
    final int features;

    // Masks for the two parts.
    final float[] featurePart = new float[Sketch.WIDTH];
    final float[] labelPart = new float[Sketch.WIDTH];

    /** The level whose sketches are the embeddings. */
    final int hops;

    /** The default method also places nodes by labels within reach and by degree, and leaves out those beyond reach. */
    final boolean guided;

    /** Whether embeddings must keep sets of classes apart, as roles cannot. */
    final boolean partsSets;

    private final int classCount;

    /** {@code byClass} is whether nodes of different classes must have different rows. */
    public Layout(Schema schema, long seed, int hops, boolean guided, boolean byClass) {
        this.seed = seed;
        this.hops = hops;
        this.guided = guided;
        partsSets = schema.multilabel() && byClass;
        classCount = guided || partsSets ? schema.classes().size() : 0;
        features = Math.max(Sketch.WIDTH / 2, (Embedding.DEGREE - classCount) / BLOCK * BLOCK);
        Arrays.fill(featurePart, 0, features, 1);
        Arrays.fill(labelPart, features, Embedding.DEGREE, 1);
    }

    /** Adds the code of one class: a place of its own or, where there are too many classes, random signs. */
    void addClass(int index, float weight, float[] into) {
        if (classCount == 0) {
            return;
        }
        if (features + classCount <= Embedding.DEGREE) {
            into[features + index] += weight;
            return;
        }
        long bits = Seeds.mix(seed, index);
        for (int place = features; place < Embedding.DEGREE; place++) {
            into[place] += weight * sign(bits, place) / (float) Math.sqrt(Embedding.DEGREE - features);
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
