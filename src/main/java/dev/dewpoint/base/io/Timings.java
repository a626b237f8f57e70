package dev.dewpoint.base.io;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Times the phases of each thread's work. With {@code -Ddewpoint.timings=true}, also prints them to standard error. */
public final class Timings {
    private static final boolean PRINTED = Boolean.getBoolean("dewpoint.timings");
    private static final ThreadLocal<Timings> OF_THREAD = ThreadLocal.withInitial(Timings::new);

    private long lastNanos = System.nanoTime();
    private Map<String, Double> seconds = new HashMap<>();

    private Timings() {}

    /** Ends a phase of this thread, and starts the next. */
    public static void ended(String phase) {
        Timings own = OF_THREAD.get();
        long nanos = System.nanoTime() - own.lastNanos;
        own.lastNanos += nanos;
        own.seconds.put(phase, own.seconds.getOrDefault(phase, 0.0) + nanos / 1e9);
        if (PRINTED) {
            System.err.println(Instant.now() + " " + Thread.currentThread().getName() + " " + phase + ": "
                    + nanos / 1_000_000 + " ms");
        }
    }

    /** This thread's seconds in each phase since the last call. */
    public static Map<String, Double> drain() {
        Timings own = OF_THREAD.get();
        Map<String, Double> drained = own.seconds;
        own.seconds = new HashMap<>();
        return drained;
    }
}
