package dev.dewpoint.core.state;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps other shards' mirrors of this shard's nodes current: a change is sent once per shard, not once per edge. A mirror
 * has an id, where its node lies and whether that exists, the lower sketches and a row.
 */
public final class Mirrors {
    /** Bounds what is on its way at once, when a round changes every node. */
    private static final int VALUES_PER_EXCHANGE = 1 << 17;

    private final GraphStore graph;
    private final Peers peers;

    /** Per type: the mirrors here that their owners know of. */
    private final List<BitSet> subscribed;

    /** Per type and shard. */
    private final List<List<Watcher>> watchers;

    /** The shards that have lost what they knew of the mirrors here. */
    private final BitSet forgetful = new BitSet();

    /** The mirrors that one other shard has of one type's nodes here. */
    private static final class Watcher {
        final BitSet watched = new BitSet();

        /** Those that it lacks the values of. */
        final BitSet introduced = new BitSet();

        /** Those of which it does not even know whether they exist. */
        final BitSet strangers = new BitSet();

        /** By the slot here, the slot there. */
        final Pages slots;

        Watcher(Space space) {
            slots = Pages.bySlot(space, 1);
        }
    }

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
        watchers = graph.perType(type -> Stream.generate(() -> new Watcher(graph.space()))
                .limit(peers.count())
                .toList());
        forgetful.set(0, peers.count());
    }

    /** These shards have been loaded anew, while this one has kept its memory. */
    public void restarted(BitSet shards) {
        forgetful.or(shards);
        watchers.forEach(ofType ->
                shards.stream().forEach(shard -> ofType.get(shard).watched.clear()));
    }

    /** Tells the owners which of their nodes this shard has begun or ceased to have edges to. */
    public Mail subscriptions(GraphChange change) {
        Mail mail = new Mail(peers);
        for (int type = 0; type < graph.typeCount() && peers.count() > 1; type++) {
            NodeStore nodes = graph.nodes(type);
            BitSet candidates = forgetful.isEmpty()
                    ? change.rewired().get(type).toBits()
                    : (BitSet) nodes.mirrors().clone();
            candidates.and(nodes.mirrors());
            for (int slot : Bits.toArray(candidates)) {
                boolean wanted = graph.degree(type, slot) > 0;
                boolean known = subscribed.get(type).get(slot);
                if (wanted != known || (wanted && !forgetful.isEmpty())) {
                    String id = nodes.id(slot);
                    int owner = Peers.ownerOf(id, peers.count());
                    if (wanted != (known && !forgetful.get(owner))) {
                        mail.to(owner).unsigned(type).text(id).signed(wanted ? slot : -1);
                    }
                    subscribed.get(type).set(slot, wanted);
                }
            }
        }
        forgetful.clear();
        return mail;
    }

    /** Reads one entry of another shard's {@link #subscriptions}. */
    public void subscribe(int sender, ByteReader in) {
        int type = in.index();
        int slot = graph.nodes(type).find(in.text());
        int farSlot = (int) in.signed();
        Watcher watcher = watchers.get(type).get(sender);
        watcher.watched.set(slot, farSlot >= 0);
        watcher.introduced.set(slot, farSlot >= 0);
        watcher.strangers.set(slot, farSlot >= 0);
        watcher.slots.set(slot, farSlot);
    }

    /** Tells the mirrors of updated or newly watched nodes whether those exist. Returns, per type, the mirrors that came or went. */
    public List<BitSet> sharePresence(List<SlotSet> updated) {
        List<BitSet> flipped = graph.perType(type -> new BitSet());
        send(
                Phase.PRESENCE,
                updated,
                watcher -> watcher.strangers,
                (type, slot, out) -> out.unsigned(slot).flag(graph.nodes(type).isPresent(slot)),
                (sender, in) -> {
                    int type = in.index();
                    int slot = in.index();
                    if (graph.nodes(type).notePresence(slot, sender, in.index(), in.flag())) {
                        flipped.get(type).set(slot);
                    }
                });
        watchers.forEach(ofType -> ofType.forEach(watcher -> watcher.strangers.clear()));
        return flipped;
    }

    /** Sends a value of each changed or newly watched node to its mirrors, and reads those for the mirrors here. */
    public void share(Phase phase, List<SlotSet> changed, Writer writer, Reader reader) {
        send(
                phase,
                changed,
                watcher -> watcher.introduced,
                writer,
                (sender, in) -> reader.read(in.index(), in.index(), in));
    }

    private void send(
            Phase phase,
            List<SlotSet> changed,
            Function<Watcher, BitSet> lacking,
            Writer writer,
            Mail.Reader receiver) {
        Mail mail = new Mail(peers);
        int sent = 0;
        for (int type = 0; type < graph.typeCount() && peers.count() > 1; type++) {
            for (int shard = 0; shard < peers.count(); shard++) {
                Watcher watcher = watchers.get(type).get(shard);
                BitSet slots = changed.get(type).toBits();
                slots.and(watcher.watched);
                slots.or(lacking.apply(watcher));
                for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
                    writer.write(type, slot, mail.to(shard).unsigned(type).unsigned(watcher.slots.get(slot)));
                    if (++sent % VALUES_PER_EXCHANGE == 0) {
                        mail.deliverPart(phase, receiver);
                    }
                }
            }
        }
        mail.deliver(phase, receiver);
    }

    /** To be called once a round has shared all that a mirror holds. */
    public void completed() {
        watchers.forEach(ofType -> ofType.forEach(watcher -> watcher.introduced.clear()));
    }
}
