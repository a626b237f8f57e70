package dev.dewpoint.epoch;

import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides, on shard 0, when a round starts and how much input it takes. */
final class Pacer {
    /** A burst of events is taken to be over after this long without more. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long MAX_BURST_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Under a backlog, the time between epochs is this many times their length, so that reading gets the most. */
    private static final int BACKLOG_REST = 2;

    private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** A round takes at most as many events as came before it, within these bounds. So snapshots keep coming. */
    private static final long MIN_ROUND_EVENTS = 1 << 20;

    private static final long MAX_ROUND_EVENTS = 1 << 24;

    private final Link link;
    private final long intervalNanos;
    private long startNanos = System.nanoTime();
    private long publishedNanos;
    private long workNanos;

    /** Until when a burst may hold back its snapshot, so that its end need not wait a whole interval for the next. */
    private long burstEndNanos = startNanos;

    private boolean started;

    Pacer(Link link, Duration interval) {
        this.link = link;
        intervalNanos = interval.toNanos();
    }

    /** Waits until an epoch is due, and returns the cut of its first round. The first epoch is due at once. */
    Offsets firstCut(Offsets applied) {
        if (started) {
            link.awaitInput(input -> false, untilRested(intervalNanos));
            boolean idle = !hasNews(now(), applied);
            link.awaitInput(input -> hasNews(input, applied), Long.MAX_VALUE);
            burstEndNanos = System.nanoTime() + (idle ? Math.min(intervalNanos, MAX_BURST_NANOS) : 0);
            link.awaitInput(input -> !input.backlog(), untilRested(Math.min(BACKLOG_REST * workNanos, MAX_REST_NANOS)));
        }
        started = true;
        Offsets cut = cutAfterLull(applied);
        startNanos = System.nanoTime();
        return cut;
    }

    /** The cut of a further round, or null where it is time to publish. */
    @Nullable
    Offsets nextCut(Offsets applied) {
        Spool.Watermark input = now();
        if (System.nanoTime() - burstEndNanos >= 0 || !(input.backlog() || hasNews(input, applied))) {
            return null;
        }
        return cutAfterLull(applied);
    }

    void published() {
        publishedNanos = System.nanoTime();
        workNanos = publishedNanos - startNanos;
    }

    private Offsets cutAfterLull(Offsets applied) {
        Spool.Watermark input = now();
        while (true) {
            long patience = burstEndNanos - System.nanoTime();
            long wait = input.backlog()
                    ? patience
                    : Math.min(patience, input.arrivalNanos() + QUIET_NANOS - System.nanoTime());
            if (wait <= 0) {
                break;
            }
            long seenNanos = input.arrivalNanos();
            input = link.awaitInput(latest -> latest.arrivalNanos() != seenNanos, wait);
        }
        SortedMap<Offsets.Partition, Long> cut = new TreeMap<>(input.offsets().next());
        long limit = Math.max(MIN_ROUND_EVENTS, Math.min(MAX_ROUND_EVENTS, applied.sum())) / Math.max(1, cut.size());
        cut.replaceAll((partition, offset) -> Math.min(offset, applied.of(partition) + limit));
        return new Offsets(cut);
    }

    private long untilRested(long restNanos) {
        return publishedNanos + restNanos - System.nanoTime();
    }

    private Spool.Watermark now() {
        return link.awaitInput(input -> true, 0);
    }

    private static boolean hasNews(Spool.Watermark input, Offsets applied) {
        return !applied.covers(input.offsets());
    }
}
