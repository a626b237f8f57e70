package dev.dewpoint.embed;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Sketch;
import dev.dewpoint.math.Vectors;
import dev.dewpoint.shard.LocalGraph;
import dev.dewpoint.shard.NodeTable;
import dev.dewpoint.shard.SortedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Computes the sketches of one type at one level. Level 0 is a node's own features and label. Level 1 sums, over the
 * relations, the mean of the neighbours' level 0, and so holds every metapath of one hop. Level 2 does the same for two
 * hops and adds the levels below, which gives the embedding. An instance serves one thread.
 */
final class Sketcher {
    private static final float[] KEEP = Layout.KEEP;

    /** Below 1, so that nodes with different sets of classes are further apart than any with the same. */
    private static final float TRAINING_FEATURE_WEIGHT = 0.5f;

    private static final int PREFETCH_NODES = 32;
private static final int PREFETCH_EDGES = 128;

private final Layout layout;
private final int features;
    private final NodeTable nodes;
    
    private final int level;
    private final List<long[]> own = new ArrayList<>();
    private final List<Source> sources = new ArrayList<>();

    private final float[] heard = new float[Sketch.WIDTH];
    private final float[] total = new float[Sketch.WIDTH];
    private final float[] result = new float[Sketch.WIDTH];

    @SuppressWarnings("UnusedVariable")
private long prefetched;

private record Source(SortedRows lists, long[] sketches, float[] signs) {}

    /** {@code tables} is by level, then by type. */
    Sketcher(LocalGraph graph, List<List<SketchTable>> tables, int level, int type, Layout layout) {
        this.layout = layout;
this.features = layout.features();
        this.nodes = graph.nodes(type);
        
        this.level = level;
        for (int below = 0; below < level; below++) {
            own.add(tables.get(below).get(type).words());
        }
        for (Schema.Direction direction : graph.directions()) {
            if (level > 0 && direction.to() == type) {
                float[] signs = layout.signs(level, graph.schema().path(direction));
                sources.add(new Source(
                        graph.sources(direction),
                        tables.get(level - 1).get(direction.from()).words(),
                        signs));
            }
        }
    }

    /** Writes the sketches of the present nodes {@code slots} to the first rows of {@code into}. */
    void sketch(int[] slots, Projector projector, long[] into) {
        if (level > 0) {
            for (int at = 0; at < slots.length; at++) {
                if (at % PREFETCH_NODES == 0) {
 prefetch(slots, at, Math.min(slots.length, at + PREFETCH_NODES));
 }
 boolean reached = gather(slots, at);
                finish(into, at, reached);
            }
            return;
        }
        float[][] rows = new float[slots.length][];
Arrays.setAll(rows, at -> nodes.features(slots[at]));
        projector.project(rows, (projected, at) -> {
            Arrays.fill(result, 0);
            projector.normalise(projected, result);
            int[] classes = nodes.label(slots[at]);
            if (classes != null) {
                Arrays.fill(total, 0);
                for (int index : classes) {
                    layout.addClass(index, total);
                }
                addUnit(total, KEEP, features, Sketch.WIDTH, 1, result);
            }
            finish(into, at, classes != null);
        });
    }

    /** Most lists are too short to keep the memory busy. A long one does that by itself. */
    private void prefetch(int[] slots, int from, int to) {
        for (Source source : sources) {
            for (int at = from; at < to; at++) {
                int start = source.lists().start(slots[at]);
                int end = start + Math.min(PREFETCH_EDGES, source.lists().size(slots[at]));
                prefetched += Sketch.prefetch(source.sketches(), source.lists().pool(), start, end);
            }
        }
    }

    private boolean gather(int[] slots, int at) {
        int slot = slots[at];
        boolean reached = Sketch.isMarked(own.get(level - 1), slot);
        Arrays.fill(total, 0);
        for (Source source : sources) {
            int degree = source.lists().size(slot);
            if (degree > 0) {
                int start = source.lists().start(slot);
                Arrays.fill(heard, 0);
                Sketch.addAll(source.sketches(), source.lists().pool(), start, start + degree, heard);
                reached |= heard[Sketch.MARK] > 0;
                addUnit(heard, source.signs(), 0, features, 1, total);
                Vectors.addScaled(heard, KEEP, 1f / degree, features, Sketch.WIDTH, total);
            }
        }
        Arrays.fill(result, 0);
        addUnit(total, KEEP, 0, features, 1, result);
        if (level == Embedder.HOPS) {
            combine(slots, at);
        } else {

            Vectors.addScaled(total, KEEP, 1f / Math.max(1, sources.size()), features, Sketch.WIDTH, result);
        }
        return reached;
    }

    /** A training node is placed by its own classes, and any other by the mix of those within reach. */
    private void combine(int[] slots, int at) {
        boolean trains = nodes.label(slots[at]) != null;
        Sketch.unpack(own.get(1), slots[at], heard);
        Vectors.addScaled(heard, KEEP, 1, 0, features, result);
        Vectors.addScaled(heard, KEEP, 1, features, Sketch.WIDTH, total);
        Sketch.unpack(own.get(0), slots[at], heard);
        Vectors.addScaled(result, KEEP, 1, 0, features, heard);
        Arrays.fill(result, 0);
        addUnit(heard, KEEP, 0, features, trains ? TRAINING_FEATURE_WEIGHT : 1, result);
        addUnit(trains ? heard : total, KEEP, features, Sketch.WIDTH, 1, result);
    }

    private void finish(long[] into, int row, boolean reached) {
        Sketch.pack(result, into, row);
        if (reached) {
            Sketch.mark(into, row);
        }
    }

    /** Adds a part of {@code values}, brought to the length {@code weight}. */
    private void addUnit(float[] values, float[] signs, int from, int to, float weight, float[] into) {
        float squaredNorm = Vectors.squaredNorm(values, from, to);
        if (squaredNorm > 0) {
            Vectors.addScaled(values, signs, weight / (float) Math.sqrt(squaredNorm), from, to, into);
        }
    }
}
