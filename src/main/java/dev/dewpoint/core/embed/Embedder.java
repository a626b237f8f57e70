package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Sketches;
import dev.dewpoint.core.store.Durable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sketch of every node's metapath means. Embeddings only decide who shares a cluster, so they may be a little
 * stale: a sketch is recomputed once its {@link Drift} passes the tolerance, and replaced only if it then moves further
 * than that. A mark, though, is never missing, as completeness rests on it.
 */
public final class Embedder {

    static final float SQUARED_TOLERANCE = 0.1f;

    private static final int GRAIN = 512;

    private final GraphStore graph;
    private final Mirrors mirrors;
    private final Layout layout;
    private final Projectors projectors;
    private final LabelPrior prior;
    private final @Nullable EncodedNodes encoded;
    private final List<List<Sketches>> levels = new ArrayList<>();
    private final List<Drift> drifts = new ArrayList<>();

    public Embedder(GraphStore graph, Mirrors mirrors, Config.Condense settings) {
        this.graph = graph;
        this.mirrors = mirrors;
        layout = new Layout(graph.schema(), settings);
        projectors = new Projectors(graph, layout);
        prior = new LabelPrior(graph, layout);
        Encoder encoder = settings.method() instanceof Method.HgcRc paper
                ? paper.encoder().ready()
                : null;
        encoded = encoder == null ? null : new EncodedNodes(graph, layout, encoder);
        for (int level = 0; level <= layout.hops; level++) {
            levels.add(graph.perType(type -> new Sketches()));
            if (level > 0) {
                drifts.add(new Drift(graph, levels.get(level - 1), levels.get(level)));
            }
        }
    }

    public Sketches embeddings(int type) {
        return levels.get(layout.hops).get(type);
    }

    /** The lower levels are left out: the first round after a restore recomputes them as fast as they could be read. */
    public void addDurables(Map<String, Durable> tables) {
        tables.put("projectors", projectors);
        tables.put("label-prior", prior);
        for (int type = 0; type < graph.typeCount(); type++) {
            tables.put("embeddings/" + graph.schema().type(type).name(), embeddings(type));
        }
    }

    /** Catches up with the round's changes. Returns, per type, the owned nodes that moved, or were updated. */
    public List<Shifts> refresh() {
        for (int type = 0; type < graph.typeCount(); type++) {
            for (List<Sketches> level : levels) {
                level.get(type).fit(graph.nodes(type));
            }
        }
        BitSet rescaled = projectors.refresh();
        boolean recentred = prior.refresh();
        List<BitSet> due = graph.perType(type ->
                rescaled.get(type) ? (BitSet) graph.nodes(type).present().clone() : new BitSet());
        List<BitSet> shiftedBelow = graph.perType(type -> new BitSet());
        for (int level = 0; ; level++) {
            List<Shifts> shifts = new ArrayList<>();
            for (int type = 0; type < graph.typeCount(); type++) {
                BitSet slots = due.get(type);
                slots.or(graph.nodes(type).updated());
                slots.or(shiftedBelow.get(type));
                if (graph.isLoaded() || recentred) {
                    slots.or(graph.nodes(type).present());
                }
                shifts.add(recompute(level, type, Bits.toArray(slots), recentred ? 0 : SQUARED_TOLERANCE));
            }
            List<BitSet> shifted = shifts.stream().map(Shifts::slots).toList();
            if (level == layout.hops) {
                for (int type = 0; type < graph.typeCount(); type++) {
                    embeddings(type).record(shifted.get(type));
                }
                return shifts;
            }
            for (int type = 0; type < graph.typeCount(); type++) {
                shiftedBelow.get(type).or(shifted.get(type));
            }
            share(levels.get(level), shifted, shifts);
            due = drifts.get(level).due(shifts);
        }
    }

    /** Only a mirror can still hold a sketch when its slot is released. */
    public void forget(int type, int slot) {
        levels.forEach(level -> level.get(type).clear(slot));
    }

    private Shifts recompute(int level, int type, int[] slots, float tolerance) {
        float[] distances = new float[slots.length];
        Map<Integer, float[]> codes = encoded != null
                        && level == layout.hops
                        && type == graph.schema().target()
                ? encoded.of(slots)
                : Map.of();
        Parallel.ranges(slots.length, GRAIN, (from, to) -> {
            float[] moved = recomputeRange(level, type, Arrays.copyOfRange(slots, from, to), codes, tolerance);
            System.arraycopy(moved, 0, distances, from, moved.length);
        });
        return new Shifts(slots, distances);
    }

    /** Returns how far each sketch moved, squared, or -1 where it was left as it is. */
    private float[] recomputeRange(int level, int type, int[] slots, Map<Integer, float[]> codes, float tolerance) {
        NodeStore nodes = graph.nodes(type);
        Sketches table = levels.get(level).get(type);
        int[] present = Arrays.stream(slots).filter(nodes.present()::get).toArray();
        int[] fresh = new int[present.length * Sketch.WORDS];
        new Sketcher(graph, levels, level, type, layout, codes)
                .sketch(present, projectors.of(type), prior.mean(), fresh);
        float[] moved = new float[slots.length];
        for (int at = 0, row = 0; at < slots.length; at++) {
            int slot = slots[at];
            if (row < present.length && present[row] == slot) {
                moved[at] = table.replace(slot, fresh, row++, nodes.updated().get(slot) ? -1 : tolerance);
            } else {
                table.clear(slot);
                moved[at] = 1;
            }
        }
        return moved;
    }

    /** Updates the mirrors, and adds their shifts to those of the owned nodes. */
    private void share(List<Sketches> tables, List<BitSet> shifted, List<Shifts> shifts) {
        int[] received = new int[Sketch.WORDS];
        mirrors.share(
                shifted,
                (type, slot, out) -> out.words(tables.get(type).words(), slot * Sketch.WORDS, Sketch.WORDS),
                (type, slot, in) -> {
                    in.words(received, 0, Sketch.WORDS);
                    float moved = tables.get(type).replace(slot, received, 0, 0);
                    if (moved >= 0) {
                        shifts.get(type).add(slot, moved);
                    }
                });
    }
}
