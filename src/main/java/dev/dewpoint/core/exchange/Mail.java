package dev.dewpoint.core.exchange;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Chunks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The entries that a shard sends in one exchange. They arrive in an order that timing cannot change. */
public final class Mail {
    private final Peers peers;
    private final List<List<byte[]>> chunks = new ArrayList<>();
    private final List<Chunks> writers = new ArrayList<>();
    private final Chunks broadcast;

    public interface Reader {
        /** Reads one entry. */
        void read(int sender, ByteReader in);
    }

    public Mail(Peers peers) {
        this.peers = peers;
        for (int shard = 0; shard < peers.count(); shard++) {
            chunks.add(new ArrayList<>());
            writers.add(new Chunks(chunks.get(shard)::add));
        }
        broadcast = new Chunks(chunk -> chunks.forEach(list -> list.add(chunk)));
    }

    /** Where to write the next entry for one shard. */
    public ByteWriter to(int shard) {
        return writers.get(shard).entry();
    }

    /** Where to write the next entry for every shard, this one included. */
    public ByteWriter toAll() {
        return broadcast.entry();
    }

    /** Joins mail that was written in parallel. A chunk still holds entries of one part only. */
    public static Mail join(Peers peers, List<Mail> parts) {
        Mail joined = new Mail(peers);
        for (Mail part : parts) {
            part.flush();
            for (int shard = 0; shard < peers.count(); shard++) {
                joined.chunks.get(shard).addAll(part.chunks.get(shard));
            }
        }
        return joined;
    }

    public void deliver(Reader reader) {
        List<List<byte[]>> received = exchange();
        for (int sender = 0; sender < received.size(); sender++) {
            for (byte[] chunk : received.get(sender)) {
                for (ByteReader in = new ByteReader(chunk); in.hasMore(); ) {
                    reader.read(sender, in);
                }
            }
        }
    }

    /** The chunks that came, by sender, for a receiver that reads them in parallel. */
    public List<List<byte[]>> exchange() {
        flush();
        return peers.exchange(chunks);
    }

    /** The numbers that each shard gives, by shard. */
    public static List<long[]> gather(Peers peers, long... values) {
        Mail mail = new Mail(peers);
        Arrays.stream(values).forEach(mail.toAll().unsigned(values.length)::signed);
        List<long[]> gathered = new ArrayList<>();
        mail.deliver((sender, in) -> {
            gathered.add(new long[in.index()]);
            Arrays.setAll(gathered.get(sender), at -> in.signed());
        });
        return gathered;
    }

    /** Adds up, place by place, the numbers that every shard gives. */
    public static long[] sum(Peers peers, long... values) {
        long[] sums = new long[values.length];
        gather(peers, values).forEach(given -> Arrays.setAll(sums, at -> sums[at] + given[at]));
        return sums;
    }

    private void flush() {
        writers.forEach(Chunks::flush);
        broadcast.flush();
    }
}
