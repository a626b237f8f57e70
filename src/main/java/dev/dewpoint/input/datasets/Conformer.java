package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Restates a graph from a file in the terms of a config's schema, or says where the two disagree. */
public final class Conformer {
    private Conformer() {}

    public static WholeGraph conform(WholeGraph graph, Schema schema) {
        Schema own = graph.schema();
        if (own.equals(schema)) {
            return graph;
        }
        int[] types =
                own.types().stream().mapToInt(type -> typeIn(schema, type)).toArray();
        List<FeatureRows> features =
                new ArrayList<>(Collections.nCopies(schema.types().size(), FeatureRows.featureless(0)));
        for (int type = 0; type < types.length; type++) {
            features.set(types[type], graph.features().get(type));
        }
        List<WholeGraph.Edges> edges =
                new ArrayList<>(Collections.nCopies(schema.relations().size(), WholeGraph.Edges.NONE));
        for (int at = 0; at < own.relations().size(); at++) {
            Schema.Relation relation = own.relations().get(at);
            int index = position("relation", relation.name(), schema.relationNames());
            Schema.Relation wanted = schema.relations().get(index);
            if (wanted.from() != types[relation.from()] || wanted.to() != types[relation.to()]) {
                throw new Refusal("its relation " + relation.name() + " goes from "
                        + own.type(relation.from()).name() + " to "
                        + own.type(relation.to()).name() + ", unlike the config's");
            }
            edges.set(index, graph.edges().get(at));
        }
        if (types[own.target()] != schema.target() || (own.multilabel() && !schema.multilabel())) {
            throw new Refusal("its target is " + own.targetName() + " with multilabel " + own.multilabel()
                    + ", unlike the config's");
        }
        int[] positions = own.classes().stream()
                .mapToInt(name -> position("class", name, schema.classes()))
                .toArray();
        int[][] classes = Arrays.stream(graph.classes())
                .map(row -> Arrays.stream(row)
                        .map(index -> positions[index])
                        .sorted()
                        .toArray())
                .toArray(int[][]::new);
        return new WholeGraph(schema, features, edges, classes, graph.splits());
    }

    private static int typeIn(Schema schema, Schema.NodeType type) {
        int index = position("node type", type.name(), schema.typeNames());
        if (schema.type(index).features() != type.features()) {
            throw new Refusal("its type " + type.name() + " has " + type.features() + " features, and the config says "
                    + schema.type(index).features());
        }
        return index;
    }

    private static int position(String what, String name, List<String> configured) {
        int index = configured.indexOf(name);
        if (index < 0) {
            throw Refusal.unknown(what, name, configured).at("does not fit the config");
        }
        return index;
    }
}
