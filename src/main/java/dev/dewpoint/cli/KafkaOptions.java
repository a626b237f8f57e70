package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds the broker. */
final class KafkaOptions {
    static final Duration PATIENCE = Cluster.PATIENCE;

    private static final String VARIABLE = "DEWPOINT_BOOTSTRAP";

    @Option(
            names = "--bootstrap",
            paramLabel = "HOST:PORT",
            description = "The Kafka broker. Otherwise " + VARIABLE + ", then the config's kafka.bootstrap.servers.")
    private @Nullable String bootstrap;

    /** The broker that the user named, if any. */
    Optional<String> named(Config config) {
        return Stream.of(bootstrap, System.getenv(VARIABLE), config.kafka().get("bootstrap.servers"))
                .filter(name -> name != null && !name.isBlank())
                .findFirst();
    }

    Cluster connect(Config config, Duration patience) {
        return new Cluster(config, named(config).orElse(Cluster.DEFAULT_BOOTSTRAP), patience);
    }
}
