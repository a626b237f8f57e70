package dev.dewpoint.epoch;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.io.Fragments;
import dev.dewpoint.io.Refusal;
import java.util.List;

/** What travels to a shard. Each fits one Kafka record. */
public sealed interface Message {
    int FORMAT = 1;

    /**
     * A piece of one batch of events.
     *
     * @param nextOffset the input partition's offset after the batch
     * @param backlog whether more events were already waiting there
     */
    record Events(int partition, long nextOffset, boolean backlog, byte[] piece) implements Message {}

    /** Tells shard 0 that the sender has started, and has lost what it had on the heap. */
    record Hello() implements Message {}

    /** Tells a shard to drop its work, and to go on from the last checkpoint that all have. */
    record Start(long generation) implements Message {}

    /** A piece of a chunk of an exchange. An empty piece ends the sender's part of that exchange. */
    record Data(long generation, int sender, byte[] piece) implements Message {}

    /** The messages that carry one shard's batch. Every shard gets a batch for every run of input, if only an empty one. */
    static List<byte[]> ofBatch(int partition, long nextOffset, boolean backlog, long rejected, byte[] events) {
        byte[] batch = new ByteWriter()
                .unsigned(nextOffset)
                .unsigned(rejected)
                .bytes(events)
                .take();
        return Fragments.split(batch).stream()
                .map(piece -> new Events(partition, nextOffset, backlog, piece).encode())
                .toList();
    }

    default byte[] encode() {
        ByteWriter out = new ByteWriter().unsigned(FORMAT);
        if (this instanceof Events events) {
            out.unsigned(0)
                    .unsigned(events.partition())
                    .unsigned(events.nextOffset())
                    .flag(events.backlog())
                    .bytes(events.piece());
        } else if (this instanceof Data data) {
            out.unsigned(1).unsigned(data.generation()).unsigned(data.sender()).bytes(data.piece());
        } else if (this instanceof Start start) {
            out.unsigned(2).unsigned(start.generation());
        } else {
            out.unsigned(3);
        }
        return out.take();
    }

    static Message decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        if (in.index() != FORMAT) {
            throw new Refusal("the exchange topic holds a message that this version of Dewpoint cannot read");
        }
        return switch (in.index()) {
            case 0 -> new Events(in.index(), in.unsigned(), in.flag(), in.bytes());
            case 1 -> new Data(in.unsigned(), in.index(), in.bytes());
            case 2 -> new Start(in.unsigned());
            default -> new Hello();
        };
    }
}
