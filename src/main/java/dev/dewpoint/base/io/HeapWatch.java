package dev.dewpoint.base.io;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.slf4j.LoggerFactory;

/** Looks after the heap of a process that runs for months. */
public final class HeapWatch {
    /** Beyond this share of the heap, the process would do little but collect garbage. */
    private static final double FULL = 0.85;

    private static final long MARKING_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final Runnable whenFull;
    private long markedNanos = System.nanoTime();

    private HeapWatch(Runnable whenFull) {
        this.whenFull = whenFull;
    }

    /** Runs {@code whenFull} once a full collection frees too little, or a thread dies for want of memory. */
    public static void start(Runnable whenFull) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof OutOfMemoryError) {
                whenFull.run();
            }
            LoggerFactory.getLogger(HeapWatch.class).error("The thread {} failed", thread.getName(), failure);
        });
        HeapWatch watch = new HeapWatch(whenFull);
        ManagementFactory.getGarbageCollectorMXBeans()
                .forEach(collector ->
                        ((NotificationEmitter) collector).addNotificationListener(watch::collected, null, null));
    }

    private synchronized void collected(Notification notification, Object unused) {
        Runtime runtime = Runtime.getRuntime();
        boolean full = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
                .getGcAction()
                .contains("major");
        if (full && runtime.totalMemory() - runtime.freeMemory() > FULL * runtime.maxMemory()) {
            whenFull.run();
        }
        if (System.nanoTime() - markedNanos > MARKING_NANOS) {
            markedNanos = System.nanoTime();
            // Left alone, G1 grows the heap sooner than look for old garbage. The launcher makes this concurrent.
            System.gc();
        }
    }
}
