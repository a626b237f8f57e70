package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.SnapshotFetcher;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "snapshot", description = "Writes the service's newest snapshot to a file.")
final class SnapshotCommand extends BaseCommand {
    @Parameters(paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Option(names = "--caught-up", description = "Waits for a snapshot that covers every event sent before this call.")
    private boolean caughtUp;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait (default: ${DEFAULT-VALUE}).")
    private double timeoutSeconds = 600;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Override
    void run() throws IOException {
        if (!(timeoutSeconds > 0)) {
            throw new ConfigRefusal("--timeout: expected a number of seconds above 0");
        }
        Config config = overrides.over(configFile).resolve();
        output.check(List.of(configFile), null);
        Duration timeout = Duration.ofMillis((long) (1000 * timeoutSeconds));
        Snapshot snapshot;
        try (ProgressDisplay progress = new ProgressDisplay(err());
                Cluster cluster = kafka.connect(config, Collections.min(List.of(timeout, KafkaOptions.PATIENCE)))) {
            SnapshotFetcher fetcher = new SnapshotFetcher(cluster, timeout);
            Snapshot fetched = fetcher.newest(caughtUp, progress);
            output.write(fetched, () -> fetcher.membersOf(fetched), tensors -> {});
            snapshot = fetched;
        }
        out().printf(
                        Locale.ROOT,
                        "Epoch %d, with %,d events rejected so far%n",
                        snapshot.header().epoch(),
                        snapshot.header().rejected());
        Listing.print(snapshot, out());
    }
}
