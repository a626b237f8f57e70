package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.learn.evaluation.Encoders;
import dev.dewpoint.service.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs the service. Where no broker is named, it starts an embedded one.")
final class RunCommand extends BaseCommand {
    @Parameters(paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For its state, and the embedded broker's data (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("dewpoint-data");

    @Mixin
    private HttpOptions http = new HttpOptions();

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            converter = Port.class,
            description = "The embedded broker's port on 127.0.0.1 (default: ${DEFAULT-VALUE}).")
    private int kafkaPort = Port.KAFKA;

    @Option(
            names = InputGuard.OPTION,
            description = "Goes on although input records were deleted unread, so that the graph lacks them.")
    private boolean acceptMissing;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Override
    void run() throws IOException {
        Config config = Encoders.loaded(overrides.over(configFile).resolve());
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        try (Deployment deployment =
                new Deployment(config, kafka.named(config), folder, kafkaPort, http.place(), acceptMissing)) {
            out().println(deployment.describe());
            deployment.until(stop).join();
        }
    }
}
