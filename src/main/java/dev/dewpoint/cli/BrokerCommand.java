package dev.dewpoint.cli;

import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.service.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "broker", description = "Runs the embedded Kafka broker alone, for several instances on one machine.")
final class BrokerCommand extends BaseCommand {
    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            converter = Port.class,
            description = "Its port on 127.0.0.1 (default: ${DEFAULT-VALUE}).")
    private int port = Port.KAFKA;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where it keeps its data (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("dewpoint-data");

    @Override
    void run() throws IOException {
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        Deployment.useFolder(folder);
        try (EmbeddedBroker broker = new EmbeddedBroker(folder.resolve(Deployment.BROKER_FOLDER), port)) {
            out().println("Kafka is at " + broker.bootstrap());
            stop.join();
        }
    }
}
