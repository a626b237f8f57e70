package dev.dewpoint.streams;

import dev.dewpoint.config.Config;
import dev.dewpoint.io.FolderLock;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.observe.Observed;
import dev.dewpoint.snapshot.Header;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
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
    private final Housekeeper housekeeper;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Creates the missing topics, and starts. */
    public Service(Cluster cluster, Path stateFolder) throws IOException {
        config = cluster.config();
        lock = new FolderLock(stateFolder);
        try {
            cluster.createServiceTopics();
            SchemaGuard.check(cluster);
            Hosts hosts = new Hosts();
            String events = cluster.topics().events();
            Topology topology =
                    ServiceTopology.build(config, cluster.partitions(events).size(), hosts);
            Properties settings = StreamsSettings.of(cluster, stateFolder);
            streams =
                    Cluster.client(() -> new KafkaStreams(topology, settings, StreamsSettings.clients(events, hosts)));
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        streams.setUncaughtExceptionHandler(cause -> {
            failure.complete(cause);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
        housekeeper = new Housekeeper(cluster, failure::complete);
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
        return streams.state().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isHealthy() {
        return !failure.isDone() && streams.state().isRunningOrRebalancing();
    }

    @Override
    public boolean isReady() {
        return isHealthy() && streams.state() == KafkaStreams.State.RUNNING && newest() != null;
    }

    @Override
    public @Nullable Header newest() {
        return housekeeper.newest();
    }

    @Override
    public void close() throws IOException {
        housekeeper.close();
        streams.close(CloseOptions.timeout(CLOSE_PATIENCE)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        lock.close();
    }
}
