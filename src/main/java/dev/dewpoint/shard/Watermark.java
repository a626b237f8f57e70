package dev.dewpoint.shard;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.store.Table;

/**
 * How far event time has come; the same on every shard, and never going back. It follows small steps at once, but a
 * leap only once enough events agree, so that a stray timestamp cannot expire the graph.
 */
final class Watermark extends Table {
    static final long NONE = Long.MIN_VALUE;

    /** One in this many events must lie beyond a leap: at least two, and at most all that are kept. */
    private static final int WITNESS_SHARE = 100;

    private static final double STEP_IN_TTLS = 0.25;

    /** So few events are a trial, in which one later event should visibly move the window. */
    private static final int FEW_EVENTS = 1000;

    private static final double STEP_IN_TTLS_AMONG_FEW = 3;

    private final long ttlMillis;
    private LatestTimes times = new LatestTimes();
    private long millis = NONE;

    Watermark(long shortestTtlMillis) {
        ttlMillis = shortestTtlMillis;
    }

    LatestTimes times() {
        return times;
    }

    long millis() {
        return millis;
    }

    void advance() {
        long[] ascending = times.ascending();
        int at = ascending.length - (int) Math.max(2, Math.min(LatestTimes.KEPT, times.count() / WITNESS_SHARE));
        if (at >= 0) {
            double step = ttlMillis * (times.count() < FEW_EVENTS ? STEP_IN_TTLS_AMONG_FEW : STEP_IN_TTLS);
            millis = Math.max(millis, ascending[at]);
            for (; at < ascending.length && (double) (ascending[at] - millis) <= step; at++) {
                millis = Math.max(millis, ascending[at]);
            }
        }
        changed(0);
    }

    @Override
    protected int keyCount() {
        return 1;
    }

    @Override
    protected long liveBytes() {
        return 0;
    }

    @Override
    protected void writeEntry(int key, ByteWriter out) {
        times.write(out.signed(millis));
    }

    @Override
    protected void readEntry(int key, ByteReader in) {
        millis = in.signed();
        times = new LatestTimes();
        times.add(in);
    }
}
