package dev.dewpoint.cli;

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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Runs the service on a generated graph that keeps changing, with a line per snapshot.")
final class DemoCommand extends BaseCommand {
    private static final Duration POLL = Duration.ofMillis(50);

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Stops this long after the first snapshot. Otherwise it runs until Ctrl-C.")
    private @Nullable Double seconds;

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            converter = Port.class,
            description = "For the broker (default: 9092, or any free one if that is taken).")
    private @Nullable Integer kafkaPort;

    @Option(
            names = "--drift",
            paramLabel = "SECONDS",
            description = "Lets two classes trade their papers this often (default: never).")
    private double driftSeconds = Double.POSITIVE_INFINITY;

    @Option(
            names = "--feed",
            paramLabel = "HOST:PORT",
            description = "Only sends the events, to this broker, for a service that runs topology/demo.yaml.")
    private @Nullable String fedBroker;

    @Mixin
    private HttpOptions http = new HttpOptions();

    @Override
    void run() throws IOException {
        if (seconds != null && !(seconds >= 0)) {
            throw new ConfigRefusal("--seconds: expected a number that is not negative");
        }
        if (!(driftSeconds > 0)) {
            throw new ConfigRefusal("--drift: expected a number of seconds above 0");
        }
        Schema schema = EvolvingGraph.schema(Feed.WIDTH);
        Config config = Encoders.loaded(
                overrides.over(ConfigSource.empty().set("name", "demo")).resolve(schema));
        if (!config.schema().equals(schema)) {
            throw new ConfigRefusal("the demo's nodes, relations and target are fixed");
        }
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        if (fedBroker != null) {
            try (Cluster cluster = new Cluster(config, fedBroker, KafkaOptions.PATIENCE)) {
                show(cluster, stop);
            }
            return;
        }
        Path folder = Files.createTempDirectory(TempFolders.forFiles(), "dewpoint-demo");
        // In a hook too, as a fault of the disk ends the process from another thread.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> discard(folder)));
        err().println("Starting Kafka and the service");
        try (Deployment deployment = new Deployment(
                        config,
                        Optional.empty(),
                        folder,
                        Port.orPreferred(kafkaPort, Port.KAFKA),
                        http.place(),
                        false);
                DemoTrainer trainer = new DemoTrainer(deployment)) {
            out().println(deployment.describe());
            show(deployment.cluster(), deployment.until(stop));
        } finally {
            discard(folder);
        }
    }

    private void discard(Path folder) {
        try {
            Utils.delete(folder.toFile());
        } catch (IOException e) {
            err().println("Could not remove " + folder);
        }
    }

    private void show(Cluster cluster, CompletableFuture<Boolean> stop) {
        EventWriter writer = new EventWriter(cluster.config().schema());
        try (EventSender sender = new EventSender(cluster);
                SnapshotReader reader = new SnapshotReader(cluster)) {
            Feed feed = new Feed(
                    cluster.config().condense().seed(),
                    driftSeconds,
                    event -> sender.send(new EventSender.Keyed(writer.key(event), writer.value(event))));
            Snapshot newest = null;
            while (!stop.isDone()) {
                Snapshot snapshot = reader.next(POLL);
                newest = snapshot == null ? newest : snapshot;
                if (snapshot != null && snapshot.rowCount() > 0) {
                    out().println(ResultTable.line(snapshot));
                    stop.completeOnTimeout(
                            true, seconds == null ? Long.MAX_VALUE : (long) (1000 * seconds), TimeUnit.MILLISECONDS);
                }
                if (newest != null) {
                    feed.advance();
                }
            }
            stop.join();
            if (newest != null) {
                ResultTable.print(newest, out());
            }
        }
    }
}
