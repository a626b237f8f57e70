package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.state.Edges;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Lookahead;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Durable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies nodes, edges and labels to a shard's graph, and ends them when their windows have passed. A node that expires
 * takes its label and its edges with it. What names an absent node of a windowed type may be early or late, so it waits
 * for one ttl, and then goes too.
 */
final class GraphWriter {
    private final GraphStore graph;
    private final Schema schema;
    private final Clocks clocks;
    private final List<Window> nodeWindows;
    private final List<Window> edgeWindows;
    private final Window heldOutWindow;
    private final EdgeSweeper sweeper;
    private final Lookahead lookahead = new Lookahead();
    private final Mirrors mirrors;
    private final ImplicitNodes implicitNodes;

    GraphWriter(GraphStore graph, Clocks clocks) {
        this.graph = graph;
        this.clocks = clocks;
        schema = graph.schema();
        nodeWindows = graph.perType(this::windowOf);
        heldOutWindow = windowOf(schema.target());
        edgeWindows = IntStream.range(0, schema.relations().size())
                .mapToObj(relation ->
                        new Window(schema.relations().get(relation).ttlMillis(), clocks.ofRelation(relation)))
                .toList();
        sweeper = new EdgeSweeper(graph, edgeWindows);
        mirrors = new Mirrors(graph);
        implicitNodes = new ImplicitNodes(graph, mirrors);
    }

    Mirrors mirrors() {
        return mirrors;
    }

    GraphStore graph() {
        return graph;
    }

    /** {@code table} is the position of the table whose tuple gave the event, or {@link Step#DIRECT}. */
    void apply(Event event, int table) {
        Event plain = event.untimed();
        if (plain instanceof Event.Edge edge) {
            applyEdge(edge, event, table);
        } else if (plain instanceof Event.Node node) {
            applyNode(node, event, table);
        } else {
            applyLabel((Event.Label) plain, event);
        }
    }

    /** Makes it quicker to apply the edges among these steps next. */
    void expect(List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Change change && change.event().untimed() instanceof Event.Edge edge) {
                Schema.Relation relation = schema.relations().get(edge.relation());
                lookahead.add(graph.nodes(relation.from()), edge.src());
                lookahead.add(graph.nodes(relation.to()), edge.dst());
            }
        }
        lookahead.fetch();
    }

    /** Both shards of an edge expire it by themselves, as they have the same clocks. */
    void advance(Clock clock, long millis) {
        clock.appliedMillis = millis;
        for (int index = 0; index < edgeWindows.size(); index++) {
            int relation = index;
            edgeWindows.get(relation).expire(clock, key -> graph.setEdge(relation, key.pair(), key.tag(), false));
        }
        for (int index = 0; index < nodeWindows.size(); index++) {
            int type = index;
            nodeWindows.get(type).expire(clock, key -> expire(type, (int) key.pair()));
        }
        heldOutWindow.expire(clock, key -> graph.heldOut().remove((int) key.pair()));
    }

    /** All shards must call it. */
    GraphChange finish() {
        if (nodeWindows.stream().anyMatch(Window::isOpen)) {
            sweeper.finish();
        }
        graph.settle();
        implicitNodes.settle();
        return graph.takeChange();
    }

    /** Format 1 kept what named an absent node for ever. */
    void awaitAbsentNodes() {
        for (int type = 0; type < graph.typeCount(); type++) {
            for (int slot : Bits.toArray(graph.nodes(type).absent())) {
                await(type, slot, null);
            }
        }
    }

    void releaseUnused(GraphStore.SlotConsumer forget) {
        graph.releaseUnused((type, slot) -> {
            nodeWindows.get(type).remove(slot, 0);
            forget.accept(type, slot);
        });
    }

    /** The writer of a copy of the graph that has no gaps between its slots. */
    GraphWriter compacted() {
        GraphWriter copy = new GraphWriter(
                new GraphStore(schema, graph.peers(), new Space(graph.space().room())), clocks);
        List<int[]> slots = copy.graph.copy(graph);
        int[] heldOutSlots = copy.graph.heldOut().copy(graph.heldOut());
        copy.heldOutWindow.copy(heldOutWindow, slot -> heldOutSlots[(int) slot]);
        for (int type = 0; type < graph.typeCount(); type++) {
            int[] ofType = slots.get(type);
            copy.nodeWindows.get(type).copy(nodeWindows.get(type), slot -> ofType[(int) slot]);
        }
        for (int index = 0; index < edgeWindows.size(); index++) {
            int[] sources = slots.get(schema.relations().get(index).from());
            int[] destinations = slots.get(schema.relations().get(index).to());
            copy.edgeWindows
                    .get(index)
                    .copy(
                            edgeWindows.get(index),
                            pair -> Edges.pair(sources[(int) pair], destinations[(int) (pair >> 32)]));
        }
        return copy;
    }

    void addDurables(Map<String, Durable> durables) {
        heldOutWindow.addDurables("held-out-deadlines", durables);
        for (int type = 0; type < nodeWindows.size(); type++) {
            nodeWindows
                    .get(type)
                    .addDurables("node-deadlines/" + schema.type(type).name(), durables);
        }
        for (int relation = 0; relation < edgeWindows.size(); relation++) {
            edgeWindows
                    .get(relation)
                    .addDurables("edge-deadlines/" + schema.relationNames().get(relation), durables);
        }
    }

    private void applyEdge(Event.Edge edge, Event event, int table) {
        Schema.Relation relation = schema.relations().get(edge.relation());
        Window window = edgeWindows.get(edge.relation());
        boolean exists = window.admits(event, table);
        int src = graph.slot(relation.from(), edge.src(), exists);
        int dst = graph.slot(relation.to(), edge.dst(), exists);
        if (src < 0 || dst < 0) {
            return;
        }
        long pair = Edges.pair(src, dst);
        long tag = edge.id().isEmpty() ? 0 : IdentityCode.tag(edge.id());
        if (exists) {
            sweeper.beforeNewEdge(relation.from(), src);
            sweeper.beforeNewEdge(relation.to(), dst);
            await(relation.from(), src, event);
            await(relation.to(), dst, event);
            window.renew(pair, tag, event, table);
        } else {
            window.remove(pair, tag);
        }
        graph.setEdge(edge.relation(), pair, tag, exists);
    }

    private void applyNode(Event.Node node, Event event, int table) {
        Window window = nodeWindows.get(node.type());
        boolean exists = window.admits(event, table);
        int slot = graph.slot(node.type(), node.id(), exists);
        if (slot >= 0) {
            graph.nodes(node.type()).setFeatures(slot, exists ? node.features() : null);
        }
        int heldOut = window.isOpen() && node.type() == schema.target()
                ? graph.heldOut().find(node.id())
                : -1;
        if (exists) {
            window.renew(slot, 0, event, table);
            heldOutWindow.remove(heldOut, 0);
        } else {
            if (slot >= 0) {
                await(node.type(), slot, null);
            }
            if (heldOut >= 0) {
                heldOutWindow.await(heldOut, null);
            }
        }
    }

    private void applyLabel(Event.Label label, Event event) {
        NodeStore nodes = graph.nodes(schema.target());
        boolean trains = !label.delete() && label.split() == Split.TRAIN;
        int slot = graph.slot(schema.target(), label.id(), trains);
        if (slot >= 0) {
            nodes.setLabel(slot, trains ? label.classes() : null);
        }
        if (trains) {
            await(schema.target(), slot, event);
        }
        if (trains || label.delete()) {
            removeHeldOut(label.id());
        } else {
            int heldOut = graph.heldOut().set(label);
            if (heldOutWindow.isOpen() && (slot < 0 || !nodes.isPresent(slot))) {
                heldOutWindow.await(heldOut, event);
            }
        }
    }

    private void await(int type, int slot, @Nullable Event naming) {
        NodeStore nodes = graph.nodes(type);
        if (nodeWindows.get(type).isOpen() && !nodes.isPresent(slot) && !nodes.isMirror(slot)) {
            nodeWindows.get(type).await(slot, naming);
        }
    }

    private void expire(int type, int slot) {
        NodeStore nodes = graph.nodes(type);
        if (type == schema.target() && nodes.isPresent(slot)) {
            removeHeldOut(nodes.id(slot));
        }
        nodes.setFeatures(slot, null);
        nodes.setLabel(slot, null);
        sweeper.doom(type, slot);
    }

    private void removeHeldOut(String id) {
        int slot = graph.heldOut().find(id);
        if (slot >= 0) {
            graph.heldOut().remove(slot);
            heldOutWindow.remove(slot, 0);
        }
    }

    private Window windowOf(int type) {
        return new Window(schema.type(type).ttlMillis(), clocks.ofType(type));
    }
}
