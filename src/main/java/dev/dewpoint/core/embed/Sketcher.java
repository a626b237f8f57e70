package dev.dewpoint.core.embed;

import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Sketches;
import dev.dewpoint.core.state.SortedLists;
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
    private static final int PREFETCH_NODES = 32;
    private static final int PREFETCH_EDGES = 128;

    private final Layout layout;
    private final NodeStore nodes;
    private final int level;
    private final Map<Integer, float[]> codes;
    private final boolean hearsFeatures;
    private final List<int[]> own = new ArrayList<>();
    private final Source[] sources;

    private final boolean[] listens = new boolean[PREFETCH_NODES];
    private final float[] heard = new float[Sketch.WIDTH];
    private final float[] total = new float[Sketch.WIDTH];
    private final float[] result = new float[Sketch.WIDTH];
    private final float[] scratch = new float[Sketch.WIDTH];

    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    private record Source(SortedLists lists, int[] sketches, float[] signs) {}

    /** {@code tables} is by level, then by type. A slot in {@code codes} has that in place of its metapath means. */
    Sketcher(
            GraphStore graph,
            List<List<Sketches>> tables,
            int level,
            int type,
            Layout layout,
            Map<Integer, float[]> codes) {
        this.codes = codes;
        this.layout = layout;
        this.nodes = graph.nodes(type);
        this.level = level;
        hearsFeatures = !layout.guided || level < layout.hops;
        for (int below = 0; below < level; below++) {
            own.add(tables.get(below).get(type).words());
        }
        sources = graph.directions().stream()
                .filter(direction -> level > 0 && direction.to() == type)
                .map(direction -> new Source(
                        graph.sources(direction),
                        tables.get(level - 1).get(direction.from()).words(),
                        layout.signedFeaturePart(level, graph.schema().path(direction))))
                .toArray(Source[]::new);
    }

    /** Writes the sketches of the present nodes {@code slots} to the first rows of {@code into}. */
    void sketch(int[] slots, Projector projector, float[] prior, int[] into) {
        if (level == 0) {
            projector.project(
                    slots.length,
                    at -> nodes.features(slots[at]),
                    (projected, at) -> finish(into, at, describe(slots[at], projector, prior, projected)));
            return;
        }
        for (int first = 0; first < slots.length; first += listens.length) {
            int end = Math.min(slots.length, first + listens.length);
            for (int at = first; at < end; at++) {
                listens[at - first] = hearsFeatures || !hasHeardEnough(slots, at);
            }
            for (Source source : sources) {
                prefetch(source, slots, first, end);
            }
            for (int at = first; at < end; at++) {
                finish(into, at, gather(slots, at, listens[at - first]));
            }
        }
    }

    /** The hop that carries labels only is for the nodes to which the one before brought few, or none. */
    private boolean hasHeardEnough(int[] slots, int at) {
        if (degree(slots[at]) < AMPLE_DEGREE) {
            return false;
        }
        Sketch.unpack(own.get(level - 1), slots, at, heard);
        return Vectors.squaredNorm(heard, layout.labelPart, scratch) > 0 && heard[Sketch.MARK] > 0;
    }

    private long degree(int slot) {
        long degree = 0;
        for (Source source : sources) {
            degree += source.lists().size(slot);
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

    /** Most lists are too short to keep the memory busy. A long one does that by itself. */
    private void prefetch(Source source, int[] slots, int from, int to) {
        for (int at = from; at < to; at++) {
            int start = source.lists().start(slots[at]);
            int end = start
                    + Math.min(
                            listens[at - from] ? PREFETCH_EDGES : 0,
                            source.lists().size(slots[at]));
            prefetched += Sketch.prefetch(source.sketches(), source.lists().pool(), start, end);
        }
    }

    /** Returns whether a training node is within reach. */
    private boolean gather(int[] slots, int at, boolean listening) {
        int slot = slots[at];
        boolean reached = Sketch.isMarked(own.get(level - 1), slot);
        Arrays.fill(total, 0);

        for (Source source : sources) {
            int degree = source.lists().size(slot);
            if (listening && degree > 0) {
                int start = source.lists().start(slot);
                Sketch.sum(source.sketches(), source.lists().pool(), start, start + degree, heard);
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
        boolean trains = nodes.label(slots[at]) != null;
        boolean bySet = layout.partsSets && trains;
        System.arraycopy(result, 0, total, 0, total.length);
        for (int below = level - 1; below >= 0; below--) {
            Sketch.unpack(own.get(below), slots, at, heard);
            Vectors.addScaled(heard, layout.featurePart, 1, total);
            Vectors.addScaled(heard, layout.labelPart, below >= NEAREST_LABELS ? 1 : 0, total);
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
            addLacks(slots[at], bySet ? BESIDE_SET : LACK_WEIGHT);
        }
        if (layout.guided) {
            result[Embedding.DEGREE] = Embedding.storedDegree(degree(slots[at])) * (bySet ? BESIDE_SET : 1);
        }
    }

    private void addLacks(int slot, float weight) {
        Arrays.fill(total, 0);
        for (Source source : sources) {
            if (source.lists().size(slot) == 0) {
                Vectors.add(source.signs(), total);
            }
        }
        addUnit(total, layout.featurePart, weight, result);
    }

    private void finish(int[] into, int row, boolean reached) {
        Sketch.pack(result, into, row);
        if (reached) {
            Sketch.mark(into, row);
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
