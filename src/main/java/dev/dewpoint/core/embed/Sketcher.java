package dev.dewpoint.core.embed;

import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Sketches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Computes the sketches of one type at one level. Level 0 is a node's own features and label. Level 1 sums, over the
 * relations, the mean of the neighbours' level 0, and so holds every metapath of one hop. Each further level adds
 * a hop. The last also adds the levels below, which gives the embedding. The default method's last hop
 * carries labels only. An instance serves one thread.
 */
final class Sketcher {
    /** The weight of all else beside a set of classes, so that nodes with different sets of classes are further apart than any with the same. */
    private static final float BESIDE_SET = 0.5f;

    /**
     * Labels from fewer hops away are ignored. Rows formed by them would hold just the neighbours of one class's training
     * nodes, so that in the snapshot a noisy metapath would look as telling as a clean one.
     */
    private static final int NEAREST_LABELS = 2;

    /**
     * How far a training node lies from those that lack other relations. A row has a relation if any member has, so a
     * model would otherwise never see the empty metapaths that many real nodes have.
     */
    private static final float LACK_WEIGHT = 1.5f;

    /** A training row has one class anyway, so the classes around its members matter less. */
    private static final float TRAINING_MIX_WEIGHT = 0.5f;

    private static final int AMPLE_DEGREE = 12;

    private final Layout layout;
    private final Nodes nodes;
    private final int level;
    private final Map<Integer, float[]> codes;
    private final boolean hearsFeatures;
    private final List<Sketches> below = new ArrayList<>();
    private final Source[] sources;

    // Of the nodes in hand: their sketches at each level below, their degrees by source, and what is made of those.
    private int[][] own = {};
    private int[][] degrees = {};
    private int[] made = {};
    private int[] gathered = {};
    private final float[] heard = new float[Sketch.WIDTH];
    private final float[] total = new float[Sketch.WIDTH];
    private final float[] result = new float[Sketch.WIDTH];
    private final float[] scratch = new float[Sketch.WIDTH];

    private record Source(Hearing hearing, float[] signs) {}

    /** {@code levels} is by level, then by type. A slot in {@code codes} has that in place of its metapath means. */
    Sketcher(
            Graph graph, List<List<Sketches>> levels, int level, int type, Layout layout, Map<Integer, float[]> codes) {
        this.codes = codes;
        this.layout = layout;
        this.nodes = graph.nodes(type);
        this.level = level;
        hearsFeatures = !layout.guided || level < layout.hops;
        levels.subList(0, level).forEach(lower -> below.add(lower.get(type)));
        sources = graph.directions().stream()
                .filter(direction -> level > 0 && direction.to() == type)
                .map(direction -> new Source(
                        new Hearing(
                                graph.sources(direction), levels.get(level - 1).get(direction.from())),
                        layout.signedFeaturePart(level, graph.schema().path(direction))))
                .toArray(Source[]::new);
    }

    /** The sketches of these present nodes, until the next call. */
    int[] sketch(int[] slots, Projector projector, float[] prior) {
        makeRoom(slots.length);
        if (level == 0) {
            projector.project(
                    slots.length,
                    at -> nodes.features(slots[at]),
                    (projected, at) -> finish(at, describe(slots[at], projector, prior, projected)));
            return made;
        }
        for (int lower = level == layout.hops ? 0 : level - 1; lower < level; lower++) {
            below.get(lower).gather(slots, 0, slots.length, own[lower]);
        }
        for (int source = 0; source < sources.length; source++) {
            Hearing hearing = sources[source].hearing();
            for (int at = 0; at < slots.length; at++) {
                degrees[source][at] = hearing.degree(slots[at]);
            }
        }
        int[] listeners = new int[slots.length];
        int count = 0;
        for (int at = 0; at < slots.length; at++) {
            listeners[count] = slots[at];
            count += hearsFeatures || !hasHeardEnough(at) ? 1 : 0;
        }
        for (Source source : sources) {
            source.hearing().begin(listeners, count);
        }
        for (int at = 0, listener = 0; at < slots.length; at++) {
            boolean listening = listener < count && listeners[listener] == slots[at];
            listener += listening ? 1 : 0;
            finish(at, hear(slots, at, listening));
        }
        return made;
    }

    /** Those that the first {@code count} of the nodes in hand have in {@code sketches}, until the next call. */
    int[] gather(Sketches sketches, int[] slots, int count) {
        sketches.gather(slots, 0, count, gathered);
        return gathered;
    }

    private void makeRoom(int count) {
        if (made.length <= count * Sketch.WORDS) {
            made = new int[(count + 1) * Sketch.WORDS];
            gathered = new int[made.length];
            own = new int[level][made.length];
            degrees = new int[sources.length][count];
        }
    }

    /** The hop that carries labels only is for the nodes to which the one before brought few, or none. */
    private boolean hasHeardEnough(int at) {
        if (degree(at) < AMPLE_DEGREE) {
            return false;
        }
        Sketch.unpack(own[level - 1], at, heard);
        return Vectors.squaredNorm(heard, layout.labelPart, scratch) > 0 && heard[Sketch.MARK] > 0;
    }

    private long degree(int at) {
        long degree = 0;
        for (int[] ofSource : degrees) {
            degree += ofSource[at];
        }
        return degree;
    }

    /** Returns whether the node is to be marked. */
    private boolean describe(int slot, Projector projector, float[] prior, float[] projected) {
        Arrays.fill(result, 0);
        projector.normalise(projected, result, scratch);
        int[] classes = nodes.label(slot);
        if (classes != null) {
            Arrays.fill(total, 0);
            for (int index : classes) {
                layout.addClass(index, 1, total);
            }
            Vectors.addScaled(prior, layout.labelPart, -1, total);
            Vectors.addScaled(total, layout.labelPart, 1, result);
        }
        return classes != null || !layout.guided;
    }

    /** Returns whether a training node is within reach. */
    private boolean hear(int[] slots, int at, boolean listening) {
        boolean reached = Sketch.isMarked(own[level - 1], at);
        Arrays.fill(total, 0);
        for (int index = 0; index < sources.length; index++) {
            Source source = sources[index];
            int degree = degrees[index][at];
            if (listening && degree > 0) {
                source.hearing().sum(degree, heard);
                reached |= heard[Sketch.MARK] > 0;
                if (hearsFeatures) {
                    addUnit(heard, source.signs(), 1, total);
                }
                Vectors.addScaled(heard, layout.labelPart, layout.guided ? 1f / degree : 0, total);
            }
        }
        Arrays.fill(result, 0);
        addUnit(total, layout.featurePart, 1, result);
        addUnit(total, layout.labelPart, 1, result);
        if (level == layout.hops) {
            combine(slots, at);
        }
        return reached;
    }

    /** A node is placed by the mix of classes within reach or, if it has a set of its own, by that. */
    private void combine(int[] slots, int at) {
        boolean trains = nodes.trains(slots[at]);
        boolean bySet = layout.partsSets && trains;
        System.arraycopy(result, 0, total, 0, total.length);
        for (int lower = level - 1; lower >= 0; lower--) {
            Sketch.unpack(own[lower], at, heard);
            Vectors.addScaled(heard, layout.featurePart, 1, total);
            Vectors.addScaled(heard, layout.labelPart, lower >= NEAREST_LABELS ? 1 : 0, total);
        }
        Arrays.fill(result, 0);
        // In fewer places, distances vary more by chance, so the features count for less.
        addUnit(
                codes.isEmpty() ? total : codes.getOrDefault(slots[at], total),
                layout.featurePart,
                bySet ? BESIDE_SET : (float) layout.features / Sketch.WIDTH,
                result);
        addUnit(bySet ? heard : total, layout.labelPart, trains && !bySet ? TRAINING_MIX_WEIGHT : 1, result);
        if (layout.guided && trains) {
            addLacks(at, bySet ? BESIDE_SET : LACK_WEIGHT);
        }
        if (layout.guided) {
            result[Embedding.DEGREE] = Embedding.storedDegree(degree(at)) * (bySet ? BESIDE_SET : 1);
        }
    }

    private void addLacks(int at, float weight) {
        Arrays.fill(total, 0);
        for (int index = 0; index < sources.length; index++) {
            if (degrees[index][at] == 0) {
                Vectors.add(sources[index].signs(), total);
            }
        }
        addUnit(total, layout.featurePart, weight, result);
    }

    private void finish(int at, boolean reached) {
        Sketch.pack(result, made, at);
        if (reached) {
            Sketch.mark(made, at);
        }
    }

    /** Adds a part of {@code values}, brought to the length {@code weight}. */
    private void addUnit(float[] values, float[] mask, float weight, float[] into) {
        float squaredNorm = Vectors.squaredNorm(values, mask, scratch);
        if (squaredNorm > 0) {
            Vectors.addScaled(values, mask, weight / (float) Math.sqrt(squaredNorm), into);
        }
    }
}
