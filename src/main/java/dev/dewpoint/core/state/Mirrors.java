package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.BitSet;
import java.util.List;

/** Keeps other shards' mirrors of this shard's nodes current: a change is sent once per shard, not once per edge. */
public final class Mirrors {
    private final GraphStore graph;
    private final Peers peers;

    /** Per type: the mirrors here that their owners know of. */
    private final List<BitSet> subscribed;

    /** Per type and owned slot, a bit for each shard that mirrors it. */
    private final long[][] watchers;

    /** Per type: owned nodes that gained a watcher in this round. */
    private final List<BitSet> introduced;

    public interface Writer {
        void write(int type, int slot, ByteWriter out);
    }

    public interface Reader {
        void read(int type, int slot, ByteReader in);
    }

    public Mirrors(GraphStore graph) {
        this.graph = graph;
        peers = graph.peers();
        subscribed = graph.perType(type -> new BitSet());
        introduced = graph.perType(type -> new BitSet());
        watchers = new long[graph.typeCount()][0];
    }

    /** Tells the owners which of their nodes this shard has begun or ceased to have edges to. */
    public void subscribe() {
        Mail mail = new Mail(peers);
        for (int type = 0; type < graph.typeCount(); type++) {
            NodeStore nodes = graph.nodes(type);
            BitSet candidates = (BitSet) nodes.mirrors().clone();
            if (!graph.isLoaded()) {
                candidates.and(graph.rewired(type));
            }
            for (int slot : Bits.toArray(candidates)) {
                boolean wanted = graph.degree(type, slot) > 0;
                if (wanted != subscribed.get(type).get(slot)) {
                    subscribed.get(type).set(slot, wanted);
                    String id = nodes.id(slot);
                    mail.to(Peers.ownerOf(id, peers.count()))
                            .unsigned(type)
                            .text(id)
                            .flag(wanted);
                }
            }
            introduced.get(type).clear();
        }
        mail.deliver((sender, in) -> {
            int type = in.index();
            int slot = graph.nodes(type).find(in.text());
            watchers[type] = LongArrays.grow(watchers[type], slot + 1);
            if (in.flag()) {
                watchers[type][slot] |= 1L << sender;
                introduced.get(type).set(slot);
            } else {
                watchers[type][slot] &= ~(1L << sender);
            }
        });
    }

    /** Sends a value of each changed or newly watched node to its mirrors, and reads those for the mirrors here. */
    public void share(List<BitSet> changed, Writer writer, Reader reader) {
        if (peers.count() == 1) {
            return;
        }
        Mail mail = new Mail(peers);
        for (int type = 0; type < graph.typeCount(); type++) {
            BitSet slots = (BitSet) introduced.get(type).clone();
            slots.or(changed.get(type));
            for (int slot : Bits.toArray(slots)) {
                long shards = slot < watchers[type].length ? watchers[type][slot] : 0;
                String id = graph.nodes(type).id(slot);
                for (; shards != 0; shards &= shards - 1) {
                    writer.write(
                            type,
                            slot,
                            mail.to(Long.numberOfTrailingZeros(shards))
                                    .unsigned(type)
                                    .text(id));
                }
            }
        }
        mail.deliver((sender, in) -> {
            int type = in.index();
            reader.read(type, graph.nodes(type).find(in.text()), in);
        });
    }
}
