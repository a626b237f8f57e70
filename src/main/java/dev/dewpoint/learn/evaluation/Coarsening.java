package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/** Coarsens one node type by heavy-edge matching, where the weight between two groups is the neighbours they share. */
final class Coarsening {
    /** How many of a hub's neighbours are asked, which keeps a round linear in the edges. */
    private static final int ASKED = 32;

    private final List<List<MeanGraph.Means>> hops = new ArrayList<>();
    private final SplittableRandom random;
    private final int[] groupOf;

    private Coarsening(WholeGraph graph, int type, SplittableRandom random, int[] groupOf) {
        this.random = random;
        this.groupOf = groupOf;
        for (Schema.Direction direction : graph.schema().directions()) {
            if (direction.to() == type) {
                WholeGraph.Edges edges = graph.edges().get(direction.relation());
                int[] own = direction.reversed() ? edges.src() : edges.dst();
                int[] other = direction.reversed() ? edges.dst() : edges.src();
                hops.add(List.of(
                        MeanGraph.Means.of(other, own, null, groupOf.length),
                        MeanGraph.Means.of(
                                own,
                                other,
                                null,
                                graph.features().get(direction.from()).count())));
            }
        }
    }

    /** Merges {@code nodes} into {@code quota} groups, and writes their numbers to {@code groupOf}, which is all -1. */
    static void merge(WholeGraph graph, int type, int[] nodes, int quota, SplittableRandom random, int[] groupOf) {
        Coarsening coarsening = new Coarsening(graph, type, random, groupOf);
        List<IntArrayList> groups =
                new ArrayList<>(Arrays.stream(nodes).mapToObj(IntArrayList::of).toList());
        while (true) {
            Collections.shuffle(groups, new Random(random.nextLong()));
            for (int group = 0; group < groups.size(); group++) {
                for (int node : groups.get(group).toIntArray()) {
                    groupOf[node] = group;
                }
            }
            if (groups.size() <= quota) {
                return;
            }
            coarsening.match(groups, groups.size() - quota);
        }
    }

    private void match(List<IntArrayList> groups, int merges) {
        BitSet matched = new BitSet();
        int left = merges;
        for (int group = 0; group < groups.size() && left > 0; group = matched.nextClearBit(group), left--) {
            matched.set(group);
            int partner = closest(groups.get(group), matched, matched.nextClearBit(group));
            if (partner < groups.size()) {
                matched.set(partner);
                groups.get(group).addAll(groups.get(partner));
                groups.get(partner).clear();
            }
        }
        groups.removeIf(IntArrayList::isEmpty);
    }

    private int closest(IntArrayList members, BitSet matched, int fallback) {
        Map<Integer, Float> shared = new HashMap<>();
        for (int node : members.toIntArray()) {
            for (List<MeanGraph.Means> hop : hops) {
                ask(
                        hop.get(0),
                        node,
                        first -> ask(hop.get(1), hop.get(0).sources()[first], second -> {
                            int group = groupOf[hop.get(1).sources()[second]];
                            if (group >= 0 && !matched.get(group)) {
                                shared.merge(
                                        group,
                                        hop.get(0).weights()[first] * hop.get(1).weights()[second],
                                        Float::sum);
                            }
                        }));
            }
        }
        return shared.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(fallback);
    }

    private void ask(MeanGraph.Means lists, int node, IntConsumer edges) {
        int start = lists.starts()[node];
        int size = lists.starts()[node + 1] - start;
        for (int at = 0; at < Math.min(size, ASKED); at++) {
            edges.accept(start + (size <= ASKED ? at : random.nextInt(size)));
        }
    }
}
