package dev.dewpoint.service.topology;

import dev.dewpoint.config.Config;
import dev.dewpoint.core.epoch.Relay;
import dev.dewpoint.core.epoch.Setup;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.state.Room;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.TopicScan;
import dev.dewpoint.kafka.Topics;
import dev.dewpoint.service.http.Shards;
import dev.dewpoint.snapshot.Offsets;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Kafka Streams, from one start to one stop and under one config. */
public final class Engine implements Shards {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(20);

    private final StateClaim claim;
    private final Path folder;
    private final InputControl control;
    private final Consumer<Throwable> failures;
    private final Relay relay = new Relay();
    private final KafkaStreams streams;
    private final StreamsMetrics metrics;
    private final Assignments assignments;
    private volatile @Nullable String damage;
    private volatile boolean stopped;

    /** {@code cluster} is under the config of {@code claim}. {@code failures} hears of those that nothing mends. */
    Engine(
            Cluster cluster,
            StateClaim claim,
            Path folder,
            Properties settings,
            InputControl control,
            Hosts hosts,
            Consumer<Throwable> failures) {
        this.claim = claim;
        this.folder = folder;
        this.control = control;
        this.failures = failures;
        assignments = new Assignments(cluster);
        Offsets atStart = cluster.stableEnds(cluster.inputTopics());
        Setup setup = new Setup(
                claim.config(),
                claim.entry().lineage(),
                claim.entry().epochsBefore(),
                atStart,
                () -> endsOr(cluster, atStart),
                Setup::usualRoundRecords,
                Room.under(folder),
                relay);
        Topology topology = ServiceTopology.build(setup, cluster.inputTopics(), hosts);
        streams = Cluster.client(() -> new KafkaStreams(topology, settings, StreamsSettings.clients(control, hosts)));
        streams.setUncaughtExceptionHandler(this::respond);
        streams.setGlobalStateRestoreListener(hosts.restores());
        metrics = new StreamsMetrics(streams);
    }

    private static Offsets endsOr(Cluster cluster, Offsets known) {
        try {
            return cluster.stableEnds(cluster.inputTopics());
        } catch (KafkaException e) {
            // Without a broker nothing more arrives, and the watchdog says so.
            return known;
        }
    }

    void start() {
        try {
            streams.start();
        } catch (RuntimeException e) {
            // It opens the stores that it finds.
            damage = StoreDamage.in(e);
            if (damage == null) {
                stop(false);
                throw e;
            }
        }
    }

    @Override
    public Config config() {
        return claim.config();
    }

    @Override
    public String lineage() {
        return claim.entry().lineage();
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public @Nullable ShardPort here(int shard) {
        return relay.port(shard);
    }

    @Override
    public @Nullable String instanceOf(int shard) {
        TopicPartition partition = new TopicPartition(new Topics(config().name()).exchange(), shard);
        try {
            return streams.metadataForAllStreamsClients().stream()
                    .filter(instance -> instance.topicPartitions().contains(partition))
                    .map(instance -> Utils.formatAddress(instance.host(), instance.port()))
                    .findFirst()
                    .orElse(null);
        } catch (IllegalStateException | InvalidStateStoreException e) {
            // It has not started yet, or has stopped.
            return null;
        }
    }

    StateClaim claim() {
        return claim;
    }

    public KafkaStreams.State state() {
        return streams.state();
    }

    /** What is wrong with a store, if that has brought it down. */
    @Nullable
    public String damage() {
        return damage;
    }

    public boolean isStopped() {
        return stopped;
    }

    void look() {
        if (assignments.look(streams)) {
            control.rebalance().set(true);
        }
    }

    public void updateMetrics(MeterRegistry registry) {
        if (!stopped) {
            metrics.update(registry);
        }
    }

    /** Where it is {@code expectedBack}, its shards wait for it until its session times out. */
    void stop(boolean expectedBack) {
        stopped = true;
        metrics.close();
        streams.close(CloseOptions.timeout(CLOSE_PATIENCE)
                .withGroupMembershipOperation(
                        expectedBack
                                ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                                : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    static boolean isOutage(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof RetriableException || cause instanceof TopicScan.Stalled);
    }

    private StreamThreadExceptionResponse respond(Throwable failure) {
        if (isOutage(failure)) {
            // A broker that is away for long ends a thread, and a new one can go on once it is back.
            LoggerFactory.getLogger(Engine.class)
                    .warn("Kafka is not answering, and will be tried again: {}", failure.getMessage());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        if (damage == null) {
            damage = StoreDamage.in(failure);
        }
        if (damage == null) {
            failures.accept(failure);
        }
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }
}
