package dev.dewpoint.input;

import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.FeatureRows;
import dev.dewpoint.graph.IdentityCode;
import dev.dewpoint.graph.Packed;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.Split;
import dev.dewpoint.graph.WholeGraph;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins events into a whole graph, validation and test labels included. Nodes are numbered as they first came. */
public final class GraphBuilder {
    private final Schema schema;
    private final List<Map<String, float[]>> nodes = new ArrayList<>();
    private final Set<Event.Edge> edges = new LinkedHashSet<>();
    private final Map<String, Event.Label> labels = new HashMap<>();

    public GraphBuilder(Schema schema) {
        this.schema = schema;
        schema.types().forEach(type -> nodes.add(new LinkedHashMap<>()));
    }

    public void add(Event event) {
        if (event instanceof Event.Node node) {
            nodes.get(node.type()).compute(node.id(), (id, old) -> node.delete() ? null : node.features());
        } else if (event instanceof Event.Edge edge && edge.delete()) {
            edges.remove(new Event.Edge(edge.relation(), edge.src(), edge.dst(), edge.id(), false));
        } else if (event instanceof Event.Edge edge) {
            edges.add(edge);
        } else if (event instanceof Event.Label label) {
            labels.compute(label.id(), (id, old) -> label.delete() ? null : label);
        }
    }

    /** Ids are lost in the numbering, so a type without features has its identity codes as features in the result. */
    public WholeGraph build() {
        for (Event.Edge edge : edges) {
            nameImplicit(schema.relations().get(edge.relation()).from(), edge.src());
            nameImplicit(schema.relations().get(edge.relation()).to(), edge.dst());
        }
        List<Map<String, Integer>> numbers = new ArrayList<>();
        List<FeatureRows> features = new ArrayList<>();
        for (int type = 0; type < nodes.size(); type++) {
            List<String> ids = List.copyOf(nodes.get(type).keySet());
            numbers.add(IntStream.range(0, ids.size()).boxed().collect(Collectors.toMap(ids::get, number -> number)));
            features.add(
                    schema.type(type).featureless()
                            ? new FeatureRows(ids.size(), row -> IdentityCode.of(ids.get(row)))
                            : FeatureRows.of(List.copyOf(nodes.get(type).values())));
        }
        List<List<IntArrayList>> ends = schema.relations().stream()
                .map(relation -> List.of(new IntArrayList(), new IntArrayList()))
                .toList();
        for (Event.Edge edge : edges) {
            Integer src =
                    numbers.get(schema.relations().get(edge.relation()).from()).get(edge.src());
            Integer dst =
                    numbers.get(schema.relations().get(edge.relation()).to()).get(edge.dst());
            if (src != null && dst != null) {
                ends.get(edge.relation()).get(0).add(src.intValue());
                ends.get(edge.relation()).get(1).add(dst.intValue());
            }
        }
        int[][] classes = new int[nodes.get(schema.target()).size()][0];
        @Nullable Split[] splits = new Split[classes.length];
        numbers.get(schema.target()).forEach((id, number) -> {
            Event.Label label = labels.get(id);
            if (label != null) {
                classes[number] = label.classes();
                splits[number] = label.split();
            }
        });
        List<Schema.NodeType> types = schema.types().stream()
                .map(type -> new Schema.NodeType(type.name(), type.width(), false))
                .toList();
        return new WholeGraph(
                new Schema(types, schema.relations(), schema.target(), schema.classes(), schema.multilabel()),
                features,
                ends.stream()
                        .map(pair -> new WholeGraph.Edges(
                                pair.get(0).toIntArray(), pair.get(1).toIntArray()))
                        .toList(),
                classes,
                splits);
    }

    private void nameImplicit(int type, String id) {
        if (schema.type(type).implicit()) {
            nodes.get(type).putIfAbsent(id, Packed.EMPTY);
        }
    }
}
