package dev.dewpoint.shard;

import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.IdentityCode;
import dev.dewpoint.graph.Split;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import java.util.Arrays;

/** Sorts events into a compact batch per shard. An edge goes to the owners of both its ends. */
public final class EventBatch {
    private static final int NODE = 0;
    private static final int EDGE = 1;
    private static final int LABEL = 2;

    private final ByteWriter[] shards;

    public EventBatch(int shardCount) {
        shards = new ByteWriter[shardCount];
        Arrays.setAll(shards, shard -> new ByteWriter());
    }

    public void add(Event event) {
        if (event instanceof Event.Node node) {
            head(ownerOf(node.id()), NODE, node.type(), node.delete())
                    .text(node.id())
                    .floats(node.features());
        } else if (event instanceof Event.Edge edge) {
            int srcOwner = ownerOf(edge.src());
            int dstOwner = ownerOf(edge.dst());
            addEdge(srcOwner, edge);
            if (dstOwner != srcOwner) {
                addEdge(dstOwner, edge);
            }
        } else if (event instanceof Event.Label label) {
            head(ownerOf(label.id()), LABEL, label.split().ordinal(), label.delete())
                    .text(label.id())
                    .indices(label.classes());
        }
    }

    /** Returns one shard's batch, and starts its next. */
    public byte[] take(int shard) {
        return shards[shard].take();
    }

    static void apply(byte[] batch, LocalGraph graph) {
        for (ByteReader in = new ByteReader(batch); in.hasMore(); ) {
            int head = in.index();
            boolean exists = (head & 1) == 0;
            String id = in.text();
            switch (head >> 1 & 3) {
                case NODE -> graph.setNode(head >> 3, id, in.floats(), exists);
                case EDGE -> graph.setEdge(head >> 3, id, in.text(), in.unsigned(), exists);
                default -> graph.setLabel(new Event.Label(id, in.indices(), Split.values()[head >> 3], !exists));
            }
        }
    }

    private void addEdge(int shard, Event.Edge edge) {
        long tag = edge.id().isEmpty() ? 0 : IdentityCode.tag(edge.id());
        head(shard, EDGE, edge.relation(), edge.delete())
                .text(edge.src())
                .text(edge.dst())
                .unsigned(tag);
    }

    private ByteWriter head(int shard, int kind, int index, boolean delete) {
        return shards[shard].unsigned((long) index << 3 | (long) kind << 1 | (delete ? 1 : 0));
    }

    private int ownerOf(String id) {
        return Peers.ownerOf(id, shards.length);
    }
}
