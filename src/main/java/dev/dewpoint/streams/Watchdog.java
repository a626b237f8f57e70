package dev.dewpoint.streams;

import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Judges health by what has been committed, whatever Streams says of itself. All is well while the newest snapshot
 * covers the input, new ones keep coming, or a restore gets on at any instance.
 */
final class Watchdog implements AutoCloseable {
    private static final long TICK_MILLIS = 1000;

    private final Cluster cluster;
    private final Restores restores;
    private final ControlLog log;
    private final Duration patience;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private volatile long progressNanos = System.nanoTime();
    private volatile @Nullable Manifest newest;
    private volatile Offsets ends = Offsets.NONE;
    private long logEnd;

    Watchdog(Cluster cluster, Restores restores) {
        this.cluster = cluster;
        this.restores = restores;
        log = new ControlLog(cluster);
        patience = cluster.config().stall().plus(cluster.config().publish().interval());
        var unused = thread.scheduleWithFixedDelay(this::look, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    void published(Manifest manifest) {
        newest = manifest;
        progressNanos = System.nanoTime();
        restores.ended();
    }

    @Nullable
    Manifest newest() {
        return newest;
    }

    long lag() {
        Manifest manifest = newest;
        return ends.beyond(manifest == null ? Offsets.NONE : manifest.header().offsets());
    }

    boolean isStuck() {
        return System.nanoTime() - progressNanos > patience.toNanos();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void look() {
        try {
            if (restores.takeAdvance()) {
                log.signOfLife();
            }
            ends = cluster.ends(cluster.inputTopics());
            if (isIdle() || isRestoring()) {
                progressNanos = System.nanoTime();
            }
        } catch (KafkaException e) {
            // Without a broker there is no progress either.
        }
    }

    /** What lies behind a producer's open transaction cannot be read yet, through no fault of the service. */
    private boolean isIdle() {
        Manifest manifest = newest;
        return manifest != null
                && (lag() == 0 || manifest.header().offsets().covers(cluster.stableEnds(cluster.inputTopics())));
    }

    private boolean isRestoring() {
        long before = logEnd;
        logEnd = log.end();
        return before > 0 && logEnd > before;
    }
}
