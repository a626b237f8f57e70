package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.base.math.Centroids;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The simple ways to shrink a graph that the paper compares with. Each gives every node a row, or none, within the same
 * rows per type as Eq. 5. The target type's rows all go to training nodes.
 */
public enum Baseline {
    /** Keeps random nodes. */
    RANDOM("Random-HG"),
    /** Keeps, one after another, the node whose embedding is furthest from all kept so far. */
    K_CENTER("K-Center-HG"),
    /** Merges the nodes that share the most neighbours, pair by pair, without looking at features or classes. */
    COARSENING("Coarsening-HG");

    public final String title;

    Baseline(String title) {
        this.title = title;
    }

    /** Per type and node, its row or -1. {@code embeddings} gives those of some nodes of a type. */
    public List<int[]> rows(
            WholeGraph graph, double ratio, long seed, BiFunction<Integer, int[], float[][]> embeddings) {
        Schema schema = graph.schema();
        SplittableRandom random = new SplittableRandom(seed);
        List<int[]> rowsByType = new ArrayList<>();
        for (int type = 0; type < schema.types().size(); type++) {
            int[] rows = new int[graph.features().get(type).count()];
            Arrays.fill(rows, -1);
            rowsByType.add(rows);
            int quota = Math.max(1, (int) (ratio * rows.length + 1e-9));
            int[] nodes = type == schema.target()
                    ? Evaluation.nodes(graph, Split.TRAIN)
                    : IntStream.range(0, rows.length).toArray();
            if (this == COARSENING) {
                Coarsening.merge(graph, type, nodes, quota, random, rows);
                continue;
            }
            List<int[]> groups =
                    type == schema.target() && !schema.multilabel() ? byClass(graph, nodes) : List.of(nodes);
            int[] quotas = Apportion.bySize(
                    quota, groups.stream().mapToInt(group -> group.length).toArray());
            int next = 0;
            for (int index = 0; index < quotas.length; index++) {
                int[] group = IntArrays.shuffle(groups.get(index), new Random(random.nextLong()));
                int[] kept = this == RANDOM
                        ? IntStream.range(0, quotas[index]).toArray()
                        : furthest(embeddings.apply(type, group), quotas[index]);
                for (int at : kept) {
                    rows[group[at]] = next++;
                }
            }
        }
        return rowsByType;
    }

    private static List<int[]> byClass(WholeGraph graph, int[] nodes) {
        Map<Integer, IntArrayList> groups = new TreeMap<>();
        Arrays.stream(nodes)
                .forEach(node -> groups.computeIfAbsent(graph.classes()[node][0], unused -> new IntArrayList())
                        .add(node));
        return groups.values().stream().map(IntArrayList::toIntArray).toList();
    }

    private static int[] furthest(float[][] points, int count) {
        float[] distances = new float[points.length];
        Arrays.fill(distances, Float.POSITIVE_INFINITY);
        int[] kept = new int[count];
        for (int pick = 1; pick < count; pick++) {
            float[] last = points[kept[pick - 1]];
            distances[kept[pick - 1]] = -1;
            for (int point = 0; point < points.length; point++) {
                distances[point] = Math.min(distances[point], Centroids.squaredDistance(last, points[point]));
                kept[pick] = distances[point] > distances[kept[pick]] ? point : kept[pick];
            }
        }
        return kept;
    }
}
