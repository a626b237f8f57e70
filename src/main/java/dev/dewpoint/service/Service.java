package dev.dewpoint.service;

import dev.dewpoint.base.io.FolderLock;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.RecentRejections;
import dev.dewpoint.kafka.SnapshotFetcher;
import dev.dewpoint.service.http.Observed;
import dev.dewpoint.service.http.Shards;
import dev.dewpoint.service.topology.Engine;
import dev.dewpoint.service.topology.StateFolder;
import dev.dewpoint.service.topology.Supervisor;
import dev.dewpoint.service.topology.Watchdog;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** One running instance of the service. */
public final class Service implements AutoCloseable, Observed {
    private static final Duration FETCH_PATIENCE = Duration.ofSeconds(60);

    private final Cluster cluster;
    private final RecentRejections rejections;
    private final FolderLock lock;
    private final Supervisor supervisor;
    private final Watchdog watchdog;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Creates the missing topics, and starts. {@code published} hears of each snapshot, whichever instance made it. The others reach this one at {@code endpoint}. */
    public Service(
            Cluster cluster,
            Path stateFolder,
            String endpoint,
            boolean acceptMissingEvents,
            Consumer<Manifest> published)
            throws IOException {
        this.cluster = cluster;
        rejections = new RecentRejections(cluster);
        lock = new FolderLock(stateFolder);
        try {
            supervisor = new Supervisor(
                    cluster, new StateFolder(stateFolder), endpoint, acceptMissingEvents, published, failure::complete);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        watchdog = supervisor.watchdog();
    }

    /** Completes, with the cause, if the service stops by itself. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    public Shards shards() {
        return supervisor.engine();
    }

    @Override
    public String name() {
        return cluster.config().name();
    }

    @Override
    public String state() {
        return watchdog.isStuck()
                ? STUCK
                : isRestarting()
                        ? "restarting"
                        : supervisor.engine().state().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isHealthy() {
        return !failure.isDone()
                && (supervisor.engine().state().isRunningOrRebalancing() || isRestarting())
                && !watchdog.isStuck();
    }

    @Override
    public boolean isReady() {
        return isHealthy()
                && !isRestarting()
                && supervisor.engine().state() == KafkaStreams.State.RUNNING
                && newest() != null;
    }

    @Override
    public @Nullable Manifest newest() {
        return watchdog.newest();
    }

    @Override
    public long lag() {
        return watchdog.lag();
    }

    @Override
    public List<Object> recentRejections() {
        return rejections.newestFirst();
    }

    /** One at a time, as each takes the memory of a snapshot. */
    @Override
    public synchronized Snapshot fetchSnapshot() {
        return new SnapshotFetcher(cluster, FETCH_PATIENCE).newest(false, Progress.NONE);
    }

    public void updateMetrics(io.micrometer.core.instrument.MeterRegistry registry) {
        supervisor.engine().updateMetrics(registry);
    }

    @Override
    public void close() throws IOException {
        supervisor.close();
        lock.close();
    }

    private boolean isRestarting() {
        Engine engine = supervisor.engine();
        return !failure.isDone() && (engine.isStopped() || engine.damage() != null);
    }
}
