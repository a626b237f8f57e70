package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Judges health by what has been committed, whatever Streams says of itself. All is well while the newest snapshot
 * covers the input, new ones keep coming, or a restore gets on at any instance. A shard that starts owes a snapshot
 * even without input, so shards that wait for each other are stuck too.
 */
public final class Watchdog implements AutoCloseable {
    private static final long TICK_MILLIS = 1000;

    private final Hosts hosts;
    private final Restores restores;
    private final ControlLog log;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private volatile long progressNanos = System.nanoTime();
    private volatile @Nullable Manifest newest;
    private volatile Offsets ends = Offsets.NONE;
    private volatile Cluster cluster;
    private long signsOfLife;
    private long snapshotsEnd;

    /** Where the snapshot topic ended before the last start of a shard here. */
    private long owedAfter = -1;

    Watchdog(Cluster cluster, ControlLog log, Hosts hosts) {
        this.cluster = cluster;
        this.log = log;
        this.hosts = hosts;
        restores = hosts.restores();
        signsOfLife = log.signsOfLife();
        snapshotsEnd = snapshotsEnd();
    }

    void start() {
        var unused = thread.scheduleWithFixedDelay(this::look, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Goes by the config that is now in force. */
    void watch(Cluster inForce) {
        cluster = inForce;
    }

    boolean isNew(Manifest manifest) {
        Manifest known = newest;
        return known == null || manifest.header().epoch() > known.header().epoch();
    }

    void published(Manifest manifest) {
        newest = manifest;
        progressNanos = System.nanoTime();
        restores.ended();
    }

    @Nullable
    public Manifest newest() {
        return newest;
    }

    public long lag() {
        Manifest manifest = newest;
        return ends.beyond(manifest == null ? Offsets.NONE : manifest.header().offsets());
    }

    public boolean isStuck() {
        Duration patience =
                cluster.config().stall().plus(cluster.config().publish().interval());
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
            boolean owing = owesSnapshot();
            if (isRestoring() || (!owing && isIdle())) {
                progressNanos = System.nanoTime();
            }
        } catch (KafkaException | Refusal e) {
            // Without a broker there is no progress either.
        }
    }

    /** What lies behind a producer's open transaction cannot be read yet, through no fault of the service. */
    private boolean isIdle() {
        Manifest manifest = newest;
        return manifest != null
                && (lag() == 0 || manifest.header().offsets().covers(cluster.stableEnds(cluster.inputTopics())));
    }

    private boolean owesSnapshot() {
        long end = snapshotsEnd();
        owedAfter = hosts.takeStart() ? snapshotsEnd : owedAfter;
        snapshotsEnd = end;
        return end <= owedAfter;
    }

    private long snapshotsEnd() {
        return cluster.ends(List.of(cluster.topics().snapshots())).sum();
    }

    private boolean isRestoring() {
        long before = signsOfLife;
        signsOfLife = log.signsOfLife();
        return signsOfLife > before;
    }
}
