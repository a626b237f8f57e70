package dev.dewpoint.embed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import dev.dewpoint.shard.LocalGraph;
import dev.dewpoint.shard.NodeTable;
import dev.dewpoint.math.Sketch;
import dev.dewpoint.shard.SortedRows;
import dev.dewpoint.math.Vectors;
/**
 * Computes the sketches of one type at one level. Level 0 is a node's own features and label. Level 1 sums, over the
 * relations, the mean of the neighbours' level 0, and so holds every metapath of one hop. Level 2 does the same for two
 * hops and adds the levels below, which gives the embedding. An instance serves one thread.
 */
final class Sketcher {
    /** Below 1, so that nodes with different sets of classes are further apart than any with the same. */
    private static final float TRAINING_FEATURE_WEIGHT = 0.5f;

    private static final int PREFETCH_NODES = 32;
    private static final int PREFETCH_EDGES = 128;

    private final Layout layout;
    private final NodeTable nodes;
    private final int level;
    private final List<int[]> own = new ArrayList<>();
    private final Source[] sources;

    private final float[] heard = new float[Sketch.WIDTH];
    private final float[] total = new float[Sketch.WIDTH];
    private final float[] result = new float[Sketch.WIDTH];
    private final float[] scratch = new float[Sketch.WIDTH];

    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    private record Source(SortedRows lists, int[] sketches, float[] signs) {}

    /** {@code tables} is by level, then by type. */
    Sketcher(LocalGraph graph, List<List<SketchTable>> tables, int level, int type, Layout layout) {
        this.layout = layout;
        this.nodes = graph.nodes(type);
        this.level = level;
        for (int below = 0; below < level; below++) {
            own.add(tables.get(below).get(type).words());
        }
        sources = graph.directions().stream()
                .filter(direction -> level > 0 && direction.to() == type)
                .map(direction -> new Source(graph.sources(direction), tables.get(level - 1).get(direction.from()).words(), layout.signedFeaturePart(level, graph.schema().path(direction))))
                .toArray(Source[]::new);
    }

    /** Writes the sketches of the present nodes {@code slots} to the first rows of {@code into}. */
    void sketch(int[] slots, Projector projector, int[] into) {
        if (level == 0) {
            projector.project(slots.length, at -> nodes.features(slots[at]), (projected, at) -> finish(into, at, describe(slots[at], projector, projected)));
            return;
        }
        for (int first = 0; first < slots.length; first += PREFETCH_NODES) {
            int end = Math.min(slots.length, first + PREFETCH_NODES);
            for (Source source : sources) {
                prefetch(source, slots, first, end);
            }
            for (int at = first; at < end; at++) {
                finish(into, at, gather(slots, at));
            }
        }
    }

    /** Returns whether the node trains. */
    private boolean describe(int slot, Projector projector, float[] projected) {
        Arrays.fill(result, 0);
        projector.normalise(projected, result, scratch);
        int[] classes = nodes.label(slot);
        if (classes != null) {
            Arrays.fill(total, 0);
            for (int index : classes) {
                layout.addClass(index, total);
            }
            addUnit(total, layout.labelPart, 1, result);
        }
        return classes != null;
    }

    /** Most lists are too short to keep the memory busy. A long one does that by itself. */
    private void prefetch(Source source, int[] slots, int from, int to) {
        for (int at = from; at < to; at++) {
            int start = source.lists().start(slots[at]);
            int end = start + Math.min(PREFETCH_EDGES, source.lists().size(slots[at]));
            prefetched += Sketch.prefetch(source.sketches(), source.lists().pool(), start, end);
        }
    }

    /** Returns whether a training node is within reach. */
    private boolean gather(int[] slots, int at) {
        int slot = slots[at];
        boolean reached = Sketch.isMarked(own.get(level - 1), slot);
        Arrays.fill(total, 0);
        for (Source source : sources) {
            int degree = source.lists().size(slot);
            if (degree > 0) {
                int start = source.lists().start(slot);
                Sketch.sum(source.sketches(), source.lists().pool(), start, start + degree, heard);
                reached |= heard[Sketch.MARK] > 0;
                addUnit(heard, source.signs(), 1, total);
                Vectors.addScaled(heard, layout.labelPart, 1f / degree, total);
            }
        }
        Arrays.fill(result, 0);
        addUnit(total, layout.featurePart, 1, result);
        if (level == Embedder.HOPS) {
            combine(slots, at);
        } else {
            Vectors.addScaled(total, layout.labelPart, 1f / Math.max(1, sources.length), result);
        }
        return reached;
    }

    /** A training node is placed by its own classes, and any other by the mix of those within reach. */
    private void combine(int[] slots, int at) {
        boolean trains = nodes.label(slots[at]) != null;
        Sketch.unpack(own.get(1), slots, at, heard);
        Vectors.addScaled(heard, layout.featurePart, 1, result);
        Vectors.addScaled(heard, layout.labelPart, 1, total);
        Sketch.unpack(own.get(0), slots, at, heard);
        Vectors.addScaled(result, layout.featurePart, 1, heard);
        Arrays.fill(result, 0);
        // In fewer places, distances vary more by chance, so the features count for less.
        addUnit(heard, layout.featurePart, trains ? TRAINING_FEATURE_WEIGHT : (float) layout.features / Sketch.WIDTH, result);
        addUnit(trains ? heard : total, layout.labelPart, 1, result);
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
