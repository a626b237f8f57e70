package dev.dewpoint.core.epoch;

import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.snapshot.Offsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when a round starts and how much input it takes. Only the cuts of shard 0 count. */
final class Pacer {
    /** A burst of events is taken to be over after this long without more. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long MAX_BURST_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Under a backlog, the time between epochs is this many times their length, so that reading gets the most. */
    private static final int BACKLOG_REST = 3;

    private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** After this long, a partition whose records do not come no longer holds back the others. */
    private static final long MAX_HOLD_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final Link link;
    private final Setup setup;
    private final long intervalNanos;

    /** The partitions that were given up on, each at the offset where it stood. */
    private final Map<Offsets.Partition, Long> stalled = new HashMap<>();

    private Offsets ends;
    private long startNanos = System.nanoTime();
    private long publishedNanos;
    private long workNanos;

    /** Until when a burst may hold back its snapshot, so that its end need not wait a whole interval for the next. */
    private long burstEndNanos = startNanos;

    private boolean started;

    Pacer(Link link, Setup setup) {
        this.link = link;
        this.setup = setup;
        intervalNanos = setup.config().publish().interval().toNanos();
        ends = setup.inputAtStart();
    }

    /** Waits until an epoch is due. On shard 0, returns the cut of its first round. The first epoch is due at once. */
    @Nullable
    Cut firstCut(Offsets applied, long weight) {
        if (started) {
            link.awaitInput(input -> false, untilRested(intervalNanos));
            boolean idle = applied.covers(now().offsets());
            link.awaitInput(input -> !applied.covers(input.offsets()), Long.MAX_VALUE);
            if (link.self() == 0) {
                awaitEarlierRecords(applied);
                burstEndNanos = System.nanoTime() + (idle ? Math.min(intervalNanos, MAX_BURST_NANOS) : 0);
                link.awaitInput(
                        input -> !input.backlog(), untilRested(Math.min(BACKLOG_REST * workNanos, MAX_REST_NANOS)));
            }
        }
        started = true;
        Cut cut = link.self() == 0 ? cutAfterLull(weight) : null;
        startNanos = System.nanoTime();
        return cut;
    }

    /** The cut of a further round, or null where it is time to publish. */
    @Nullable
    Cut nextCut(Offsets applied, long weight) {
        Spool.Stock input = now();
        boolean due = link.self() == 0
                && System.nanoTime() - burstEndNanos < 0
                && (input.backlog() || admitsMore(input, applied));
        return due ? cutAfterLull(weight) : null;
    }

    void published() {
        publishedNanos = System.nanoTime();
        workNanos = publishedNanos - startNanos;
    }

    /** What has come may be later than what is still on its way from another partition. */
    private void awaitEarlierRecords(Offsets applied) {
        while (!admitsMore(link.awaitInput(input -> admitsMore(input, applied), MAX_HOLD_NANOS), applied)) {
            Cut held = cutOf(now(), 0);
            held.unfinished().stream()
                    .filter(partition ->
                            applied.of(partition) >= held.available().of(partition))
                    .forEach(partition -> stalled.put(partition, applied.of(partition)));
        }
    }

    private Cut cutAfterLull(long weight) {
        Spool.Stock input = now();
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
        if (setup.config().schema().shortestTtlMillis() > 0
                || !setup.config().tables().isEmpty()) {
            // Windows and ledgers depend on the order across keys too, which nothing can mend afterwards.
            ends = setup.inputNow().get();
        }
        return cutOf(input, setup.roundRecords().applyAsLong(weight));
    }

    private Cut cutOf(Spool.Stock input, long records) {
        Set<Offsets.Partition> unfinished = new TreeSet<>(input.backlogged());
        ends.next().forEach((partition, end) -> {
            if (input.offsets().of(partition) < end) {
                unfinished.add(partition);
            }
        });
        unfinished.removeIf(partition ->
                stalled.getOrDefault(partition, -1L) == input.offsets().of(partition));
        return new Cut(input.offsets(), unfinished, records);
    }

    private long untilRested(long restNanos) {
        return publishedNanos + restNanos - System.nanoTime();
    }

    private Spool.Stock now() {
        return link.awaitInput(input -> true, 0);
    }

    private boolean admitsMore(Spool.Stock input, Offsets applied) {
        return cutOf(input, 0).admitsMore(applied);
    }
}
