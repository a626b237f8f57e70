package dev.dewpoint.testing;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The contract's three tables and their join, kept in the plainest way. */
public final class NaiveGraph {
    public record Node(int type, String id) {}

    public record Edge(int relation, Node src, Node dst, String id) {}

    private final Schema schema;
    private final int hiddenEdges;
    private final Map<Node, float[]> nodes = new HashMap<>();
    private final Set<Edge> edges = new HashSet<>();
    private final Map<String, Event.Label> labels = new HashMap<>();

    public NaiveGraph(Schema schema, List<Event> events) {
        this(schema, events, true);
    }

    /** Without what has expired by {@code watermark}, if there is one. */
    public NaiveGraph(Schema schema, List<Event> events, Long watermark) {
        this(
                schema,
                events.stream().map(event -> expiring(schema, event, watermark)).toList(),
                true);
    }

    /** The event, or its delete where its window has passed. */
    public static Event expiring(Schema schema, Event event, Long watermark) {
        if (event instanceof Event.TableTuple row) {
            List<Event> parts = row.events().stream()
                    .map(part -> expiring(schema, part, watermark))
                    .toList();
            return new Event.TableTuple(row.table(), row.key(), row.origin(), parts);
        }
        long ttl = event.untimed() instanceof Event.Node node
                ? schema.type(node.type()).ttlMillis()
                : event.untimed() instanceof Event.Edge edge
                        ? schema.relations().get(edge.relation()).ttlMillis()
                        : 0;
        boolean expired =
                ttl > 0 && watermark != null && event instanceof Event.Timed timed && timed.millis() + ttl <= watermark;
        return expired ? event.undoing() : event;
    }

    /** Unless {@code strict}, as in format 1, an edge of an absent windowed node keeps its implicit end alive too. */
    public NaiveGraph(Schema schema, List<Event> events, boolean strict) {
        this.schema = schema;
        Map<List<String>, List<Event>> rows = new HashMap<>();
        List<Event> all = new ArrayList<>();
        for (Event event : events) {
            if (event instanceof Event.TableTuple row) {
                rows.put(List.of(row.table(), row.key()), row.events());
            } else {
                all.add(event);
            }
        }
        rows.values().forEach(all::addAll);
        all.forEach(event -> apply(event.untimed()));
        for (Edge edge : edges) {
            for (Node end : List.of(edge.src(), edge.dst())) {
                Node other = end.equals(edge.src()) ? edge.dst() : edge.src();
                boolean names = !strict || schema.type(other.type()).ttlMillis() == 0 || nodes.containsKey(other);
                if (schema.type(end.type()).implicit() && names) {
                    nodes.put(end, IdentityCode.of(end.id()));
                }
            }
        }
        int named = edges.size();
        edges.removeIf(edge -> !nodes.containsKey(edge.src()) || !nodes.containsKey(edge.dst()));
        hiddenEdges = named - edges.size();
    }

    public int hiddenEdges() {
        return hiddenEdges;
    }

    public Schema schema() {
        return schema;
    }

    /** With their features, unpacked. */
    public Map<Node, float[]> nodes() {
        return nodes;
    }

    public Set<Edge> edges() {
        return edges;
    }

    public Event.Label label(String id) {
        return labels.get(id);
    }

    /** Null unless it is a training node. */
    public int[] trainingClasses(Node node) {
        Event.Label label = node.type() == schema.target() ? labels.get(node.id()) : null;
        return label == null || label.split() != Split.TRAIN ? null : label.classes();
    }

    private void apply(Event event) {
        if (event instanceof Event.Node node) {
            Schema.NodeType type = schema.type(node.type());
            float[] features =
                    type.featureless() ? IdentityCode.of(node.id()) : Packed.unpack(node.features(), type.width());
            nodes.compute(new Node(node.type(), node.id()), (key, old) -> event.delete() ? null : features);
        } else if (event instanceof Event.Edge edge) {
            Schema.Relation relation = schema.relations().get(edge.relation());
            Edge key = new Edge(
                    edge.relation(),
                    new Node(relation.from(), edge.src()),
                    new Node(relation.to(), edge.dst()),
                    edge.id());
            if (event.delete()) {
                edges.remove(key);
            } else {
                edges.add(key);
            }
        } else if (event instanceof Event.Label label) {
            labels.compute(label.id(), (key, old) -> event.delete() ? null : label);
        }
    }
}
