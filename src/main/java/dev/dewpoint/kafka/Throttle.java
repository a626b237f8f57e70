package dev.dewpoint.kafka;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Holds a loop to a steady rate. */
final class Throttle {
    /** After a stall, no more than this much is made up for. */
    private static final long MAX_ARREARS_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final double stepNanos;
    private final long startNanos = System.nanoTime();
    private double dueNanos;

    Throttle(double perSecond) {
        stepNanos = 1e9 / perSecond;
    }

    void await() {
        if (stepNanos > 0) {
            dueNanos = Math.max(dueNanos + stepNanos, (double) (System.nanoTime() - startNanos - MAX_ARREARS_NANOS));
            for (long left; (left = (long) dueNanos - (System.nanoTime() - startNanos)) > 0; ) {
                LockSupport.parkNanos(left);
            }
        }
    }
}
