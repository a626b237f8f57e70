package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.core.exchange.Letter;
import dev.dewpoint.core.exchange.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The letters that have come for one shard in one generation, by whichever way. Its {@link Link} guards it. */
final class Inbox {
    private final List<Sender> senders;

    private record Posted(Phase phase, Letter letter) {}

    private static final class Sender {
        final Map<Long, Posted> byExchange = new HashMap<>();
        final Fragments fragments = new Fragments();
        List<byte[]> open = new ArrayList<>();
    }

    Inbox(int shards) {
        senders = Stream.generate(Sender::new).limit(shards).toList();
    }

    void add(int sender, long exchange, Phase phase, Letter letter) {
        senders.get(sender).byExchange.put(exchange, new Posted(phase, letter));
    }

    void add(Message.Piece piece) {
        Sender sender = senders.get(piece.sender());
        // Format 1 ended a letter with an empty piece.
        byte[] chunk = piece.bytes().length == 0 ? null : sender.fragments.join(piece.bytes());
        if (chunk != null) {
            sender.open.add(chunk);
        }
    }

    void add(Message.Seal seal) {
        Sender sender = senders.get(seal.sender());
        add(seal.sender(), seal.exchange(), seal.phase(), new Letter(sender.open, seal.last()));
        sender.open = new ArrayList<>();
    }

    boolean hasAll(long exchange) {
        return senders.stream().allMatch(sender -> sender.byExchange.containsKey(exchange));
    }

    /** By sender. All must be of this phase, or the shards have lost step. */
    List<Letter> take(long exchange, Phase phase) {
        List<Letter> letters = new ArrayList<>();
        for (Sender sender : senders) {
            Posted posted = requireNonNull(sender.byExchange.remove(exchange));
            if (posted.phase() != phase) {
                throw new IllegalStateException("exchange %d is for %s here, but for %s on shard %d"
                        .formatted(exchange, phase, posted.phase(), letters.size()));
            }
            letters.add(posted.letter());
        }
        return letters;
    }
}
