package dev.dewpoint.streams;

import dev.dewpoint.io.FolderLock;
import dev.dewpoint.io.Progress;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.kafka.RecentRejections;
import dev.dewpoint.kafka.SnapshotFetcher;
import dev.dewpoint.observe.Observed;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** One running instance of the service. */
public final class Service implements AutoCloseable, Observed {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration FETCH_PATIENCE = Duration.ofSeconds(60);

    private final Cluster cluster;
    private final RecentRejections rejections;
    private final StreamsMetrics metrics;
    private final FolderLock lock;
    private final KafkaStreams streams;
    private final Watchdog watchdog;
    private final Housekeeper housekeeper;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Creates the missing topics, and starts. {@code published} hears of each snapshot, whichever instance made it. */
    public Service(Cluster cluster, Path stateFolder, boolean acceptMissingEvents, Consumer<Manifest> published)
            throws IOException {
        this.cluster = cluster;
        rejections = new RecentRejections(cluster);
        lock = new FolderLock(stateFolder);
        Hosts hosts = new Hosts();
        try {
            StateClaim claim = StateClaim.make(cluster);
            InputGuard guard = new InputGuard(cluster, claim.topicIds(), acceptMissingEvents);
            guard.check(Map.of());
            Topology topology = ServiceTopology.build(claim.setup(), cluster.inputTopics(), hosts);
            Properties settings =
                    StreamsSettings.of(cluster, stateFolder, claim.setup().lineage());
            streams = Cluster.client(() -> new KafkaStreams(topology, settings, StreamsSettings.clients(guard, hosts)));
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        streams.setUncaughtExceptionHandler(cause -> {
            if (isOutage(cause)) {
                return StreamThreadExceptionResponse.REPLACE_THREAD;
            }
            failure.complete(cause);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.setGlobalStateRestoreListener(hosts.restores());
        metrics = new StreamsMetrics(streams);
        streams.start();
        watchdog = new Watchdog(cluster, hosts.restores());
        housekeeper = new Housekeeper(cluster, published.andThen(watchdog::published), failure::complete);
    }

    /** Completes, with the cause, if the service stops by itself. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    @Override
    public String name() {
        return cluster.config().name();
    }

    @Override
    public String state() {
        return watchdog.isStuck() ? STUCK : streams.state().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isHealthy() {
        return !failure.isDone() && streams.state().isRunningOrRebalancing() && !watchdog.isStuck();
    }

    @Override
    public boolean isReady() {
        return isHealthy() && streams.state() == KafkaStreams.State.RUNNING && newest() != null;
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
        metrics.update(registry);
    }

    /** An instance that the user has named is expected back, so its shards wait for it until its session times out. */
    @Override
    public void close() throws IOException {
        watchdog.close();
        housekeeper.close();
        metrics.close();
        streams.close(CloseOptions.timeout(CLOSE_PATIENCE)
                .withGroupMembershipOperation(
                        cluster.config().kafka().containsKey(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)
                                ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                                : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        lock.close();
    }

    /** A broker that is away for long ends a thread, and a new one can go on once it is back. */
    private static boolean isOutage(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(RetriableException.class::isInstance);
    }
}
