package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Apportion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws graphs of made-up nodes from a snapshot, as the Python client's {@code Draw()} does. docs/method.md has the rule.
 *
 * @param sizes per type and row
 * @param edges per published direction
 */
record Draws(Schema schema, List<int[]> sizes, List<NoisyRows> features, List<KeptEdges> edges, int[] trainingRows) {
    private static final double TRAINING_NODES = 1024;
    /** With fewer, too few edges would serve both directions. */
    private static final double NODES_PER_ROW = 4;
    /** Wide features would otherwise make a draw as slow to train on as the whole graph. */
    private static final double MOST_VALUES = 1 << 20;

    /** {@code copies} is per type. */
    record Drawn(MeanGraph graph, List<Copies> copies, int[] trainingNodes) {}

    Drawn next(SplittableRandom random) {
        int[] targets = sizes.get(schema.target());
        double training =
                Arrays.stream(trainingRows).mapToDouble(row -> targets[row]).sum();
        double values = IntStream.range(0, sizes.size())
                .mapToDouble(type -> (double) Apportion.sum(sizes.get(type))
                        * schema.type(type).width())
                .sum();
        double wanted = Math.max(TRAINING_NODES, NODES_PER_ROW * trainingRows.length);
        double share = Math.min(1, Math.min(wanted / training, MOST_VALUES / values));
        double[] trainingCopies = new double[targets.length];
        for (int row : trainingRows) {
            trainingCopies[row] = targets[row] * Math.max(share, trainingRows.length / training);
        }

        List<Copies> copies = new ArrayList<>();
        List<FeatureRows> drawn = new ArrayList<>();
        for (int type = 0; type < sizes.size(); type++) {
            double[] expected = Arrays.stream(sizes.get(type))
                    .mapToDouble(size -> share * size)
                    .toArray();
            if (type == schema.target()) {
                Arrays.setAll(expected, row -> Math.max(expected[row], trainingCopies[row]));
            }
            copies.add(new Copies(expected, Arrays.stream(sizes.get(type)).allMatch(size -> size == 1), random));
            drawn.add(FeatureRows.of(Arrays.asList(features.get(type).draw(copies.get(type).rows, random))));
        }
        int[] rows = copies.get(schema.target()).rows;
        // A row that is too small for a node of its own is still there as a neighbour.
        int[] trainingNodes = IntStream.range(0, rows.length)
                .filter(node -> random.nextDouble() < trainingCopies[rows[node]])
                .toArray();
        return new Drawn(new MeanGraph(schema, drawn, drawEdges(copies, share, random)), copies, trainingNodes);
    }

    private List<MeanGraph.Means> drawEdges(List<Copies> copies, double share, SplittableRandom random) {
        List<Schema.Direction> directions = schema.publishedDirections();
        List<MeanGraph.Means> drawn = new ArrayList<>();
        while (drawn.size() < directions.size()) {
            int index = drawn.size();
            KeptEdges forward = edges.get(index);
            KeptEdges reverse =
                    index + 1 < directions.size() && directions.get(index + 1).reversed() ? edges.get(index + 1) : null;
            int[][] pairs = reverse == null ? new int[2][0] : forward.sharedPairs(reverse, share, random);
            Copies.Deal sources = copies.get(directions.get(index).from()).new Deal(pairs[0], random);
            Copies.Deal destinations = copies.get(directions.get(index).to()).new Deal(pairs[1], random);
            drawn.add(forward.draw(sources, destinations, random));
            if (reverse != null) {
                drawn.add(reverse.draw(destinations, sources, random));
            }
        }
        return drawn;
    }
}
