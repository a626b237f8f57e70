package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.core.exchange.Peers;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Which shards an event goes to. */
final class Routes {
    private Routes() {}

    static void forEach(Event event, int shards, IntConsumer sink) {
        Event plain = event.untimed();
        if (shards == 1) {
            sink.accept(0);
        } else if (plain instanceof Event.Edge edge) {
            int srcOwner = Peers.ownerOf(edge.src(), shards);
            int dstOwner = Peers.ownerOf(edge.dst(), shards);
            sink.accept(srcOwner);
            if (dstOwner != srcOwner) {
                sink.accept(dstOwner);
            }
        } else {
            String key = plain instanceof Event.Node node
                    ? node.id()
                    : plain instanceof Event.Label label ? label.id() : Ledgers.keyOf(plain);
            if (key == null) {
                IntStream.range(0, shards).forEach(sink);
            } else {
                sink.accept(Peers.ownerOf(key, shards));
            }
        }
    }
}
