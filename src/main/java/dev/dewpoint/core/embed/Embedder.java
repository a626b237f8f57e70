package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Sketches;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sketch of every node's metapath means. Embeddings only decide who shares a row, so they may be a little stale: a
 * sketch is recomputed once its {@link Drift} passes the tolerance, and replaced only if it then moves further than that.
 * A mark, though, is never missing, as completeness rests on it.
 */
public final class Embedder {
    static final float SQUARED_TOLERANCE = 0.1f;
    private static final int GRAIN = 512;

    private final Graph graph;
    private final Mirrors mirrors;
    private final Layout layout;
    private final Projectors projectors;
    private final LabelPrior prior;
    private final @Nullable EncodedNodes encoded;
    private final List<List<Sketches>> levels = new ArrayList<>();
    private final List<Drift> drifts = new ArrayList<>();

    /** An {@code encoder} gives the training nodes their embeddings. */
    public Embedder(Graph graph, Mirrors mirrors, Layout layout, @Nullable Encoder encoder) {
        this.graph = graph;
        this.mirrors = mirrors;
        this.layout = layout;
        projectors = new Projectors(graph, layout);
        prior = new LabelPrior(layout);
        encoded = encoder == null ? null : new EncodedNodes(graph, layout, encoder);
        for (int level = 0; level <= layout.hops; level++) {
            levels.add(graph.perType(type -> new Sketches(graph.nodes(type), graph.space())));
            if (level > 0) {
                drifts.add(new Drift(graph, levels.get(level - 1), levels.get(level)));
            }
        }
    }

    /** Of the owned nodes. */
    public Sketches embeddings(int type) {
        return levels.get(layout.hops).get(type);
    }

    public void addDurables(Map<String, Durable> durables) {
        durables.put("projectors", projectors);
        durables.put("label-prior", prior);
        for (int type = 0; type < graph.typeCount(); type++) {
            String name = graph.schema().type(type).name();
            durables.put("embeddings/" + name, embeddings(type));
            for (int level = 0; level < layout.hops; level++) {
                durables.put("sketches/" + level + "/" + name, levels.get(level).get(type));
            }
        }
    }

    /** Catches up with a round's change. Returns, per type, the owned nodes that moved, or were updated. */
    public List<Shifts> refresh(GraphChange change, Survey survey) {
        // As after a checkpoint of format 1, which has only the top level.
        boolean unsketched = levels.get(0).stream().allMatch(Sketches::isEmpty);
        for (int level = 0; level <= layout.hops; level++) {
            for (int type = 0; type < graph.typeCount(); type++) {
                levels.get(level).get(type).fit(level < layout.hops);
            }
        }
        BitSet rescaled = projectors.refresh(survey);
        boolean recentred = prior.refresh(survey.labelCounts());
        List<BitSet> due =
                graph.perType(type -> rescaled.get(type) ? graph.nodes(type).present() : new BitSet());
        List<BitSet> always = graph.perType(
                type -> unsketched || recentred ? graph.nodes(type).present() : new BitSet());
        for (int level = 0; ; level++) {
            List<Shifts> shifts = new ArrayList<>();
            for (int type = 0; type < graph.typeCount(); type++) {
                SlotSet updated = change.updated().get(type);
                due.get(type).or(always.get(type));
                updated.addTo(due.get(type));
                shifts.add(recompute(
                        level, type, Bits.toArray(due.get(type)), updated, recentred ? 0 : SQUARED_TOLERANCE));
            }
            List<SlotSet> shifted = shifts.stream().map(Shifts::slots).toList();
            for (int type = 0; type < graph.typeCount(); type++) {
                levels.get(level).get(type).record(shifted.get(type).toArray());
                shifted.get(type).addTo(always.get(type));
            }
            if (level == layout.hops) {
                return shifts;
            }
            List<Shifts> ofMirrors = share(levels.get(level), shifted);
            due = drifts.get(level).due(change, graph.perType(type -> List.of(shifts.get(type), ofMirrors.get(type))));
        }
    }

    /** Only a mirror can still hold a sketch when its slot is released. */
    public void forget(int type, int slot) {
        levels.subList(0, layout.hops).forEach(level -> level.get(type).clear(slot));
    }

    private Shifts recompute(int level, int type, int[] slots, SlotSet updated, float tolerance) {
        float[] distances = new float[slots.length];
        boolean[] reached = new boolean[slots.length];
        Map<Integer, float[]> codes = encoded != null
                        && level == layout.hops
                        && type == graph.schema().target()
                ? encoded.of(slots)
                : Map.of();
        Nodes nodes = graph.nodes(type);
        Sketches sketches = levels.get(level).get(type);
        Parallel.withEach(
                slots.length,
                GRAIN,
                () -> new Sketcher(graph, levels, level, type, layout, codes),
                (sketcher, from, to) -> {
                    int[] present = new int[to - from];
                    int count = 0;
                    for (int at = from; at < to; at++) {
                        present[count] = slots[at];
                        count += nodes.isPresent(slots[at]) ? 1 : 0;
                    }
                    int[] fresh = sketcher.sketch(Arrays.copyOf(present, count), projectors.of(type), prior.mean());
                    int[] old = sketcher.gather(sketches, present, count);
                    for (int at = from, place = 0; at < to; at++) {
                        int slot = slots[at];
                        if (place < count && present[place] == slot) {
                            reached[at] = gainsMark(old, fresh, place);
                            distances[at] = replace(
                                    sketches, slot, old, fresh, place++, updated.contains(slot) ? -1 : tolerance);
                        } else {
                            sketches.clear(slot);
                            distances[at] = 1;
                        }
                    }
                });
        return new Shifts(slots, distances, at -> reached[at]);
    }

    private static boolean gainsMark(int[] old, int[] fresh, int place) {
        return Sketch.isMarked(fresh, place) && !Sketch.isMarked(old, place);
    }

    /** Takes a sketch that differs by more than {@code tolerance} or in its mark. Returns by how much, or else -1. */
    private static float replace(Sketches sketches, int slot, int[] old, int[] fresh, int place, float tolerance) {
        float moved = Sketch.squaredDistance(fresh, place, old, place) + Embedding.degreeGap(fresh, place, old, place);
        if (moved <= tolerance && Sketch.isMarked(fresh, place) == Sketch.isMarked(old, place)) {
            return -1;
        }
        sketches.write(slot, fresh, place);
        return moved;
    }

    /** Updates the mirrors of one level, and returns their shifts. */
    private List<Shifts> share(List<Sketches> level, List<SlotSet> shifted) {
        int[] old = new int[Sketch.WORDS];
        int[] fresh = new int[Sketch.WORDS];
        List<IntArrayList> slots = graph.perType(type -> new IntArrayList());
        List<FloatArrayList> distances = graph.perType(type -> new FloatArrayList());
        List<BitSet> reached = graph.perType(type -> new BitSet());
        mirrors.share(
                Phase.SKETCHES,
                shifted,
                (type, slot, out) -> {
                    level.get(type).read(slot, fresh, 0);
                    out.words(fresh, 0, Sketch.WORDS);
                },
                (type, slot, in) -> {
                    in.words(fresh, 0, Sketch.WORDS);
                    level.get(type).read(slot, old, 0);
                    slots.get(type).add(slot);
                    reached.get(type).set(distances.get(type).size(), gainsMark(old, fresh, 0));
                    distances.get(type).add(replace(level.get(type), slot, old, fresh, 0, 0));
                });
        return graph.perType(type ->
                new Shifts(slots.get(type).toIntArray(), distances.get(type).elements(), reached.get(type)::get));
    }
}
