package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Of what a model was trained on.
 *
 * @param edges each published direction counts
 * @param bytes of a snapshot's file, or of the features, labels and edges of real nodes in a graph file
 */
public record Size(long rows, long trainingRows, long edges, long bytes) {
    static final Size NOTHING = new Size(0, 0, 0, 0);

    static Size of(WholeGraph graph) {
        List<BitSet> all = noNodes(graph);
        for (int type = 0; type < all.size(); type++) {
            all.get(type).set(0, graph.features().get(type).count());
        }
        return of(graph, all, all, Evaluation.nodes(graph, Split.TRAIN).length);
    }

    /** Of some training nodes, with all that they hear within {@code hops}. */
    static Size around(WholeGraph graph, int[] nodes, int hops) {
        List<BitSet> listening = noNodes(graph);
        List<BitSet> held = noNodes(graph);
        Arrays.stream(nodes).forEach(held.get(graph.schema().target())::set);
        for (int hop = 0; hop < hops; hop++) {
            for (int type = 0; type < held.size(); type++) {
                listening.get(type).or(held.get(type));
            }
            for (Schema.Direction direction : graph.schema().publishedDirections()) {
                WholeGraph.Edges edges = graph.edges().get(direction.relation());
                int[] from = direction.reversed() ? edges.dst() : edges.src();
                int[] to = direction.reversed() ? edges.src() : edges.dst();
                for (int edge = 0; edge < from.length; edge++) {
                    if (listening.get(direction.to()).get(to[edge])) {
                        held.get(direction.from()).set(from[edge]);
                    }
                }
            }
        }
        return of(graph, held, listening, nodes.length);
    }

    /** {@code listening} are the nodes whose incoming edges are needed. */
    private static Size of(WholeGraph graph, List<BitSet> held, List<BitSet> listening, int trainingNodes) {
        Schema schema = graph.schema();
        long rows = 0;
        long values = (long) held.get(schema.target()).cardinality()
                * schema.classes().size();
        for (int type = 0; type < held.size(); type++) {
            rows += held.get(type).cardinality();
            values += (long) held.get(type).cardinality() * schema.type(type).features();
        }
        long directed = 0;
        long stored = 0;
        for (int index = 0; index < schema.relations().size(); index++) {
            Schema.Relation relation = schema.relations().get(index);
            WholeGraph.Edges edges = graph.edges().get(index);
            for (int edge = 0; edge < edges.src().length; edge++) {
                boolean forwards = listening.get(relation.to()).get(edges.dst()[edge]);
                boolean backwards =
                        relation.reverse() && listening.get(relation.from()).get(edges.src()[edge]);
                directed += (forwards ? 1 : 0) + (backwards ? 1 : 0);
                stored += forwards || backwards ? 1 : 0;
            }
        }
        return new Size(rows, trainingNodes, directed, Float.BYTES * values + 2 * Long.BYTES * stored);
    }

    private static List<BitSet> noNodes(WholeGraph graph) {
        return Stream.generate(BitSet::new).limit(graph.features().size()).toList();
    }
}
