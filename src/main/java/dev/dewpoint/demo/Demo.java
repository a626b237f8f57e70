package dev.dewpoint.demo;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.input.generated.Feed;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.learn.evaluation.Encoders;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.service.http.WebServer;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Feeds a service with a generated graph that keeps changing. */
public final class Demo {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Config config;
    private final double driftSeconds;
    private final long lifeMillis;
    private final Audience audience;

    public interface Audience {
        void started(Deployment deployment);

        /** Only of snapshots that have rows. */
        void published(Snapshot snapshot);

        void ended(Snapshot last);

        void leftBehind(Path folder);
    }

    /** It ends {@code seconds} after the first snapshot, if those are given. */
    public Demo(ConfigSource source, double driftSeconds, @Nullable Double seconds, Audience audience)
            throws IOException {
        Schema schema = EvolvingGraph.schema(Feed.WIDTH);
        config = Encoders.loaded(source.resolve(schema));
        if (!config.schema().equals(schema)) {
            throw new ConfigRefusal("the demo's nodes, relations and target are fixed");
        }
        this.driftSeconds = driftSeconds;
        lifeMillis = seconds == null ? Long.MAX_VALUE : (long) (1000 * seconds);
        this.audience = audience;
    }

    /** For a service that runs elsewhere. */
    public void feed(String bootstrap, CompletableFuture<Boolean> stop) {
        try (Cluster cluster = new Cluster(config, bootstrap, Cluster.PATIENCE)) {
            feed(cluster, stop);
        }
    }

    /** With a broker and a service of its own, in a folder that it removes. */
    public void run(int kafkaPort, WebServer.Place http, CompletableFuture<Boolean> stop) throws IOException {
        Path folder = Files.createTempDirectory(TempFolders.forFiles(), "dewpoint-demo");
        // In a hook too, as a fault of the disk ends the process from another thread.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> discard(folder)));
        try (Deployment deployment = new Deployment(config, Optional.empty(), folder, kafkaPort, http, false);
                DemoTrainer trainer = new DemoTrainer(deployment, http.token(), stop)) {
            audience.started(deployment);
            feed(deployment.cluster(), deployment.until(stop));
        } finally {
            discard(folder);
        }
    }

    private void discard(Path folder) {
        try {
            Utils.delete(folder.toFile());
        } catch (IOException e) {
            audience.leftBehind(folder);
        }
    }

    private void feed(Cluster cluster, CompletableFuture<Boolean> stop) {
        EventWriter writer = new EventWriter(config.schema());
        try (EventSender sender = new EventSender(cluster);
                SnapshotReader reader = new SnapshotReader(cluster)) {
            Feed feed = new Feed(
                    config.condense().seed(),
                    driftSeconds,
                    event -> sender.send(new EventSender.Keyed(writer.key(event), writer.value(event))));
            Snapshot newest = null;
            while (!stop.isDone()) {
                Snapshot snapshot = reader.next(POLL);
                newest = snapshot == null ? newest : snapshot;
                if (snapshot != null && snapshot.rowCount() > 0) {
                    audience.published(snapshot);
                    stop.completeOnTimeout(true, lifeMillis, TimeUnit.MILLISECONDS);
                }
                if (newest != null) {
                    feed.advance();
                }
            }
            stop.join();
            if (newest != null) {
                audience.ended(newest);
            }
        }
    }
}
