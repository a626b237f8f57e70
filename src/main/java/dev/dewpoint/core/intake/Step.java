package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;

/** One thing that happens to the graph, at its place in the order of the input. */
sealed interface Step {
    /** Marks an event that no table's tuple has given. */
    int DIRECT = -1;

    /** Twice the record's position, plus 1 for its events, which follow the time that it tells. */
    long order();

    record Advance(long order, Clock clock, long millis) implements Step {}

    /**
     * An event, with the record that it comes from.
     *
     * @param rank that of the record's partition
     * @param table the position of the table whose ledger gave it, or {@link #DIRECT}
     */
    record Change(long order, long rank, long offset, long stamp, int table, Event event) implements Step {
        void write(ByteWriter out) {
            EventCodec.write(
                    event,
                    out.unsigned(order)
                            .signed(rank)
                            .unsigned(offset)
                            .signed(stamp)
                            .signed(table));
        }

        static Change read(ByteReader in) {
            return new Change(
                    in.unsigned(), in.signed(), in.unsigned(), in.signed(), (int) in.signed(), EventCodec.read(in));
        }
    }
}
