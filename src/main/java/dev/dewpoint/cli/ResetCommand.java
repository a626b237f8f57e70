package dev.dewpoint.cli;

import dev.dewpoint.base.io.FolderLock;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.kafka.Reset;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.snapshot.Offsets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reset",
        description =
                "Removes the state and the snapshots, so that the next run rebuilds them from the input topics, which stay.")
final class ResetCommand extends BaseCommand {
    @Parameters(paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Option(names = "--dry-run", description = "Says what it would do, and changes nothing.")
    private boolean dryRun;

    @Option(
            names = InputGuard.OPTION,
            description = "Resets although input records have been deleted, so that the rebuilt graph lacks them.")
    private boolean acceptMissing;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "As for run. Its embedded broker is started, unless another is named (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("dewpoint-data");

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Override
    void run() throws IOException {
        Config config = overrides.over(configFile).resolve();
        Path brokerFolder = folder.resolve(Deployment.BROKER_FOLDER);
        boolean embedded = kafka.named(config).isEmpty() && FolderLock.isIdle(brokerFolder);
        try (EmbeddedBroker broker = embedded ? new EmbeddedBroker(brokerFolder, 0) : null;
                Cluster cluster = broker == null
                        ? kafka.connect(config, KafkaOptions.PATIENCE)
                        : new Cluster(config, broker.bootstrap(), KafkaOptions.PATIENCE)) {
            Reset reset = new Reset(cluster);
            if (!reset.hasState()) {
                out().println("There is no state of " + config.name() + " to reset");
                return;
            }
            new InputGuard(cluster, Map.of(), acceptMissing).checkFrom(Offsets.NONE);
            List<String> steps = reset.run(dryRun);
            out().println(dryRun ? "A reset would:" : "Reset, by these steps:");
            steps.forEach(step -> out().println("  " + step));
        }
    }
}
