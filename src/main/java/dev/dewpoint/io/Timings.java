package dev.dewpoint.io;

import java.time.Instant;

/** With {@code -Ddewpoint.timings=true}, prints how long each phase took to standard error. */
public final class Timings {
    private static final boolean ENABLED = Boolean.getBoolean("dewpoint.timings");
    private static final ThreadLocal<long[]> LAST_NANOS = ThreadLocal.withInitial(() -> new long[] {System.nanoTime()});

    private Timings() {}

    /** Ends a phase of this thread, and starts the next. */
    public static void ended(String phase) {
        if (ENABLED) {
            long[] last = LAST_NANOS.get();
            long now = System.nanoTime();
            System.err.println(Instant.now() + " " + Thread.currentThread().getName() + " " + phase + ": "
                    + (now - last[0]) / 1_000_000 + " ms");
            last[0] = now;
        }
    }
}
