package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.exchange.Letter;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;

/** What travels to a shard. Each fits one Kafka record. */
public sealed interface Message {
    int FORMAT = 2;

    /** A piece of one batch of events. */
    record Events(Stretch stretch, byte[] piece) implements Message {}

    /**
     * The run of input records that a batch stands for.
     *
     * @param nextOffset the partition's offset after them
     * @param backlog whether more were already waiting there
     * @param revision that of the schema which they were read under
     */
    record Stretch(Offsets.Partition partition, long nextOffset, boolean backlog, int revision) {}

    /** Tells shard 0 of a record that was rejected, ahead of its batch. */
    record Rejected(Offsets.Partition partition, long offset, byte[] report) implements Message {}

    /** Tells shard 0 that the sender has started, and has lost what it had on the heap. */
    record Hello() implements Message {}

    /** Tells a shard to drop its work, and to go on from the last checkpoint that all have. */
    record Start(long generation) implements Message {}

    /** A piece of a chunk of a {@link Letter}. */
    record Piece(long generation, int sender, byte[] bytes) implements Message {}

    /** Ends the sender's letter in the {@code exchange} of this number. */
    record Seal(long generation, int sender, long exchange, Phase phase, boolean last) implements Message {}

    /** The messages that carry one shard's batch. Every shard gets a batch for every run of input, if only an empty one. */
    static List<byte[]> ofBatch(Stretch stretch, byte[] batch) {
        return Fragments.split(batch).stream()
                .map(piece -> new Events(stretch, piece).encode())
                .toList();
    }

    default byte[] encode() {
        ByteWriter out = new ByteWriter().unsigned(FORMAT);
        if (this instanceof Events events) {
            Stretch stretch = events.stretch();
            stretch.partition()
                    .write(out.unsigned(0))
                    .unsigned(stretch.nextOffset())
                    .flag(stretch.backlog())
                    .unsigned(stretch.revision())
                    .bytes(events.piece());
        } else if (this instanceof Piece piece) {
            out.unsigned(1)
                    .unsigned(piece.generation())
                    .unsigned(piece.sender())
                    .bytes(piece.bytes());
        } else if (this instanceof Seal seal) {
            out.unsigned(5)
                    .unsigned(seal.generation())
                    .unsigned(seal.sender())
                    .unsigned(seal.exchange())
                    .text(seal.phase().name())
                    .flag(seal.last());
        } else if (this instanceof Rejected rejected) {
            rejected.partition()
                    .write(out.unsigned(4))
                    .unsigned(rejected.offset())
                    .bytes(rejected.report());
        } else if (this instanceof Start start) {
            out.unsigned(2).unsigned(start.generation());
        } else {
            out.unsigned(3);
        }
        return out.take();
    }

    static Message decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        if (in.index() > FORMAT) {
            throw new Refusal("the exchange topic holds a message that this version of Dewpoint cannot read");
        }
        return switch (in.index()) {
            case 0 ->
                new Events(new Stretch(Offsets.Partition.read(in), in.unsigned(), in.flag(), in.index()), in.bytes());
            case 5 -> new Seal(in.unsigned(), in.index(), in.unsigned(), Phase.valueOf(in.text()), in.flag());
            case 1 -> new Piece(in.unsigned(), in.index(), in.bytes());
            case 2 -> new Start(in.unsigned());
            case 4 -> new Rejected(Offsets.Partition.read(in), in.unsigned(), in.bytes());
            default -> new Hello();
        };
    }
}
