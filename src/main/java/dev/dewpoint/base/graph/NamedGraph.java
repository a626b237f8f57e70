package dev.dewpoint.base.graph;

import java.util.List;
import java.util.stream.IntStream;

/** A whole graph with, per type, the id of each row. Every type has features: identity codes where it had none. */
public record NamedGraph(WholeGraph graph, List<List<String>> ids) {
    /** In a graph from a file, a node's id is its row number. */
    public static NamedGraph of(WholeGraph graph) {
        return of(
                graph,
                graph.features().stream()
                        .map(rows -> IntStream.range(0, rows.count())
                                .mapToObj(Integer::toString)
                                .toList())
                        .toList());
    }

    public static NamedGraph of(WholeGraph graph, List<List<String>> ids) {
        Schema schema = graph.schema();
        List<FeatureRows> features = IntStream.range(0, ids.size())
                .mapToObj(type -> schema.type(type).featureless()
                        ? new FeatureRows(
                                ids.get(type).size(),
                                row -> IdentityCode.of(ids.get(type).get(row)))
                        : graph.features().get(type))
                .toList();
        List<Schema.NodeType> types = schema.types().stream()
                .map(type -> new Schema.NodeType(type.name(), type.width(), false))
                .toList();
        Schema coded = new Schema(types, schema.relations(), schema.target(), schema.classes(), schema.multilabel());
        return new NamedGraph(new WholeGraph(coded, features, graph.edges(), graph.classes(), graph.splits()), ids);
    }
}
