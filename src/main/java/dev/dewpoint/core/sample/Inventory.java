package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeLabels;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Nodes;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** One shard's answers to the {@link Question}s by which {@link LiveContents} goes through the whole graph. */
record Inventory(GraphStore graph) {
    private static final int NODES_PER_PAGE = 1 << 14;

    /** The slots of the next nodes that exist, and then their ids. */
    void nodes(ByteReader in, ByteWriter out) {
        Nodes nodes = graph.nodes(in.index());
        IntArrayList slots = new IntArrayList();
        for (int slot = in.index(); slot < nodes.size() && slots.size() < NODES_PER_PAGE; slot++) {
            if (nodes.isPresent(slot)) {
                slots.add(slot);
            }
        }
        out.ints(slots.elements(), slots.size());
        nodes.writeIds(slots.elements(), 0, slots.size(), out);
    }

    /** For each node whether it has a label, and if so its split and classes. */
    void labels(ByteReader in, ByteWriter out) {
        for (int slot : in.ints()) {
            Event.Label label = NodeLabels.of(graph, slot);
            out.flag(label != null);
            if (label != null) {
                out.unsigned(label.split().ordinal()).indices(label.classes());
            }
        }
    }

    /** For each node, how many edges that are not hidden lead into it. */
    void degrees(ByteReader in, ByteWriter out) {
        Schema.Direction direction = graph.schema().directions().get(in.index());
        Adjacency lists = graph.sources(direction);
        NodeStore sources = graph.nodes(direction.from());
        boolean allExist = sources.absent().isEmpty();
        IntArrayList found = new IntArrayList();
        for (int slot : in.ints()) {
            out.unsigned(
                    allExist
                            ? lists.size(slot)
                            : lists.read(slot, found)
                                    .intStream()
                                    .filter(sources::exists)
                                    .count());
        }
    }

    /** The shard and slot of the source of each of those edges, node after node. */
    void sources(ByteReader in, ByteWriter out) {
        Schema.Direction direction = graph.schema().directions().get(in.index());
        Nodes sources = graph.nodes(direction.from());
        int[] slots = in.ints();
        IntArrayList found = new IntArrayList();
        graph.sources(direction).gather(slots, 0, slots.length, found);
        int[] words = new int[2 * found.size()];
        int count = 0;
        for (int at = 0; at < found.size(); at++) {
            if (sources.exists(found.getInt(at))) {
                long home = sources.home(found.getInt(at));
                words[count++] = (int) (home >> 32);
                words[count++] = (int) home;
            }
        }
        out.ints(words, count);
    }
}
