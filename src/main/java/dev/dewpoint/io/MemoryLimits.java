package dev.dewpoint.io;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.slf4j.LoggerFactory;

/** The shares of {@code --memory}, which the launcher works out because the heap is sized before Java starts. */
public final class MemoryLimits {
    /** Beyond this share of the heap, the process would do little but collect garbage. */
    private static final double FULL = 0.85;

    private MemoryLimits() {}

    public static long rocksDbBytes() {
        return share("rocksdb");
    }

    public static long nd4jBytes() {
        return share("nd4j");
    }

    public static Refusal outgrown(String what) {
        Long total = Long.getLong("dewpoint.memory");
        return new Refusal(what + " has outgrown "
                + (total == null ? "the heap of " + (Runtime.getRuntime().maxMemory() >> 20) : "the memory of " + total)
                + " MiB; raise --memory or DEWPOINT_MEMORY, or spread the shards over more instances");
    }

    /** Runs {@code action} once a full collection frees too little, or a thread dies for want of memory. */
    public static void whenHeapIsFull(Runnable action) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof OutOfMemoryError) {
                action.run();
            }
            LoggerFactory.getLogger(MemoryLimits.class).error("The thread {} failed", thread.getName(), failure);
        });
        Runtime runtime = Runtime.getRuntime();
        ManagementFactory.getGarbageCollectorMXBeans()
                .forEach(collector -> ((NotificationEmitter) collector)
                        .addNotificationListener(
                                (notification, unused) -> {
                                    boolean full = GarbageCollectionNotificationInfo.from(
                                                    (CompositeData) notification.getUserData())
                                            .getGcAction()
                                            .contains("major");
                                    if (full
                                            && runtime.totalMemory() - runtime.freeMemory()
                                                    > FULL * runtime.maxMemory()) {
                                        action.run();
                                    }
                                },
                                null,
                                null));
    }

    private static long share(String part) {
        Long megabytes = Long.getLong("dewpoint.memory." + part);
        return megabytes == null ? Long.MAX_VALUE : megabytes << 20;
    }
}
