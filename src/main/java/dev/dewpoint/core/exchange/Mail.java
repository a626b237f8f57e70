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

    /** Sends what has been written, and reads until every shard has sent its last. */
    public void deliver(Phase phase, Reader reader) {
        while (!read(phase, true, reader)) {
            // Another shard has more.
        }
    }

    /** Sends what has been written so far. More may follow, and {@link #deliver} ends it. */
    public void deliverPart(Phase phase, Reader reader) {
        read(phase, false, reader);
    }

    /** Several kinds of mail in one exchange, each with its reader. */
    public static void deliver(Phase phase, List<Mail> kinds, List<Reader> readers) {
        Mail together = new Mail(kinds.get(0).peers);
        for (int kind = 0; kind < kinds.size(); kind++) {
            kinds.get(kind).flush();
            for (int shard = 0; shard < together.chunks.size(); shard++) {
                for (byte[] chunk : kinds.get(kind).chunks.get(shard)) {
                    together.chunks.get(shard).addAll(List.of(new byte[] {(byte) kind}, chunk));
                }
            }
        }
        List<List<byte[]>> received = together.exchange(phase);
        for (int sender = 0; sender < received.size(); sender++) {
            List<byte[]> chunks = received.get(sender);
            for (int at = 0; at < chunks.size(); at += 2) {
                read(sender, chunks.get(at + 1), readers.get(chunks.get(at)[0]));
            }
        }
    }

    /** The chunks that came, by sender, for a receiver that reads them in parallel. */
    public List<List<byte[]>> exchange(Phase phase) {
        return send(phase, true).stream().map(Letter::chunks).toList();
    }

    /** The numbers that each shard gives, by shard. */
    public static List<long[]> gather(Phase phase, Peers peers, long... values) {
        Mail mail = new Mail(peers);
        Arrays.stream(values).forEach(mail.toAll().unsigned(values.length)::signed);
        List<long[]> gathered = new ArrayList<>();
        mail.deliver(phase, (sender, in) -> {
            gathered.add(new long[in.index()]);
            Arrays.setAll(gathered.get(sender), at -> in.signed());
        });
        return gathered;
    }

    /** Returns whether it was the last for all. */
    private boolean read(Phase phase, boolean last, Reader reader) {
        List<Letter> received = send(phase, last);
        for (int sender = 0; sender < received.size(); sender++) {
            for (byte[] chunk : received.get(sender).chunks()) {
                read(sender, chunk, reader);
            }
        }
        return received.stream().allMatch(Letter::last);
    }

    private static void read(int sender, byte[] chunk, Reader reader) {
        for (ByteReader in = new ByteReader(chunk); in.hasMore(); ) {
            reader.read(sender, in);
        }
    }

    private List<Letter> send(Phase phase, boolean last) {
        flush();
        List<Letter> letters =
                chunks.stream().map(list -> new Letter(List.copyOf(list), last)).toList();
        chunks.forEach(List::clear);
        return peers.exchange(phase, letters);
    }

    private void flush() {
        writers.forEach(Chunks::flush);
        broadcast.flush();
    }
}
