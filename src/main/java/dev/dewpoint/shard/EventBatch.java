package dev.dewpoint.shard;

import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Sorts events into a compact batch per shard. An edge goes to the owners of both its ends. */
public final class EventBatch {
    private final ByteWriter[] shards;
    private final boolean windowed;
    private LatestTimes times = new LatestTimes();

    public EventBatch(Schema schema, int shardCount) {
        windowed = schema.shortestTtlMillis() > 0;
        shards = new ByteWriter[shardCount];
        Arrays.setAll(shards, shard -> new ByteWriter());
    }

    public void add(Event event) {
        if (windowed) {
            times.add(event);
        }
        route(event);
    }

    /** Returns each shard's batch, and starts the next. Every one has the latest times of all the events. */
    public List<byte[]> take() {
        List<byte[]> batches = Arrays.stream(shards)
                .map(shard -> times.write(new ByteWriter()).bytes(shard.take()).take())
                .toList();
        times = new LatestTimes();
        return batches;
    }

    /** For an event whose time has been counted already. */
    void route(Event event) {
        Event plain = event.untimed();
        Event sent = windowed ? event : plain;
        if (plain instanceof Event.Edge edge) {
            int srcOwner = ownerOf(edge.src());
            int dstOwner = ownerOf(edge.dst());
            EventCodec.write(sent, shards[srcOwner]);
            if (dstOwner != srcOwner) {
                EventCodec.write(sent, shards[dstOwner]);
            }
        } else if (plain instanceof Event.Node node) {
            EventCodec.write(sent, shards[ownerOf(node.id())]);
        } else if (plain instanceof Event.Label label) {
            EventCodec.write(sent, shards[ownerOf(label.id())]);
        } else if (Ledgers.keyOf(plain) != null) {
            EventCodec.write(sent, shards[ownerOf(java.util.Objects.requireNonNull(Ledgers.keyOf(plain)))]);
        } else {
            Arrays.stream(shards).forEach(shard -> EventCodec.write(sent, shard));
        }
    }

    static void read(byte[] batch, LatestTimes times, Consumer<Event> sink) {
        ByteReader in = new ByteReader(batch);
        times.add(in);
        for (in.index(); in.hasMore(); ) {
            sink.accept(EventCodec.read(in));
        }
    }

    private int ownerOf(String id) {
        return Peers.ownerOf(id, shards.length);
    }
}
