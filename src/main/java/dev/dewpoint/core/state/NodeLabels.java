package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import org.jspecify.annotations.Nullable;

/** Finds a label of any split, for an export. Those that are held out lie apart from their nodes. */
public final class NodeLabels {
    private NodeLabels() {}

    /** Of the target node in {@code slot}; null where it has none. */
    public static Event.@Nullable Label of(GraphStore graph, int slot) {
        Nodes nodes = graph.nodes(graph.schema().target());
        int[] trained = nodes.label(slot);
        String id = nodes.id(slot);
        return trained == null ? graph.heldOut().of(id) : new Event.Label(id, trained, Split.TRAIN, false);
    }
}
