package dev.dewpoint.streams;

import dev.dewpoint.config.Config;
import dev.dewpoint.io.FolderLock;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.observe.Observed;
import dev.dewpoint.snapshot.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** One running instance of the service. */
public final class Service implements AutoCloseable, Observed {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(20);

    private final Config config;
    private final FolderLock lock;
    private final KafkaStreams streams;
    private final Watchdog watchdog;
    private final Housekeeper housekeeper;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Creates the missing topics, and starts. */
    public Service(Cluster cluster, Path stateFolder, boolean acceptMissingEvents) throws IOException {
        config = cluster.config();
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
        streams.start();
        watchdog = new Watchdog(cluster, hosts.restores());
        housekeeper = new Housekeeper(cluster, watchdog::published, failure::complete);
    }

    /** Completes, with the cause, if the service stops by itself. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    @Override
    public String name() {
        return config.name();
    }

    @Override
    public String state() {
        return watchdog.isStuck() ? "stuck" : streams.state().name().toLowerCase(Locale.ROOT);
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
    public void close() throws IOException {
        watchdog.close();
        housekeeper.close();
        streams.close(CloseOptions.timeout(CLOSE_PATIENCE)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        lock.close();
    }

    /** A broker that is away for long ends a thread, and a new one can go on once it is back. */
    private static boolean isOutage(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(org.apache.kafka.common.errors.RetriableException.class::isInstance);
    }
}
