package dev.dewpoint.core.intake;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.store.Note;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.Arrays;

/**
 * How far the event time of one source has come: its watermark, which never goes back. It follows small steps at once,
 * but a leap only once enough of its own events agree, so that a stray timestamp cannot expire the graph.
 */
final class Clock extends Note {
    static final long NONE = Long.MIN_VALUE;

    /** One in this many events must lie beyond a leap, within these bounds. */
    private static final int WITNESS_SHARE = 100;

    private static final int MIN_WITNESSES = 2;
    private static final int MAX_WITNESSES = 1000;
    private static final double STEP_IN_TTLS = 0.25;

    /** So few events are a trial, in which one later event should visibly move the window. */
    private static final int FEW_EVENTS = 1000;

    private static final double STEP_IN_TTLS_AMONG_FEW = 3;

    private final String name;
    private final int table;
    private final long ttlMillis;

    /** The times beyond the watermark that wait for witnesses. */
    private final LongHeapPriorityQueue ahead = new LongHeapPriorityQueue();

    private long events;
    private long millis = NONE;

    /** Whether the watermark is still that of format 1, which could run ahead of the real clock. */
    private boolean inherited;

    /** The watermark as the graph has it, which trails while steps wait for an exchange. */
    long appliedMillis = NONE;

    /** {@code table} is the position of the table whose tuples it follows, or {@link Step#DIRECT}. */
    Clock(String name, int table, long ttlMillis) {
        this.name = name;
        this.table = table;
        this.ttlMillis = ttlMillis;
    }

    String name() {
        return name;
    }

    int table() {
        return table;
    }

    long millis() {
        return millis;
    }

    /** Takes the time of an event whose record has this Kafka timestamp. */
    void tick(long time, long stamp) {
        millis = inherited && millis > stamp ? NONE : millis;
        inherited = false;
        events++;
        if (time > millis) {
            ahead.enqueue(time);
        }
        catchUp();
    }

    void inheritTick(long time) {
        tick(time, Long.MAX_VALUE);
        inherited = true;
    }

    void inherit(long watermark, long eventCount) {
        inherited = true;
        millis = watermark;
        appliedMillis = watermark;
        events = eventCount;
    }

    private void catchUp() {
        long witnesses = Math.max(MIN_WITNESSES, Math.min(MAX_WITNESSES, events / WITNESS_SHARE));
        double step = ttlMillis * (events < FEW_EVENTS ? STEP_IN_TTLS_AMONG_FEW : STEP_IN_TTLS);
        while (ahead.size() >= witnesses
                || (!ahead.isEmpty() && millis != NONE && ahead.firstLong() - millis <= step)) {
            millis = Math.max(millis, ahead.dequeueLong());
        }
    }

    @Override
    protected void write(ByteWriter out) {
        out.signed(millis).unsigned(events).flag(inherited).unsigned(ahead.size());
        long[] times = new long[ahead.size()];
        Arrays.setAll(times, at -> ahead.dequeueLong());
        for (long time : times) {
            out.signed(time);
            ahead.enqueue(time);
        }
    }

    @Override
    protected void read(ByteReader in) {
        inherit(in.signed(), in.unsigned());
        inherited = in.flag();
        ahead.clear();
        for (int left = in.index(); left > 0; left--) {
            ahead.enqueue(in.signed());
        }
    }
}
