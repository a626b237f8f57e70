package dev.dewpoint.cli;

import com.github.dockerjava.api.model.PortBinding;
import dev.dewpoint.kafka.EmbeddedBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** Kafka in a container where there is a Docker engine, and otherwise the embedded one. */
record TestBroker(String bootstrap, AutoCloseable owner) {
    private static final String CLEANER_REST_MILLIS = "200";

    static TestBroker start(Path folder) throws IOException {
        if (hasDocker()) {
            KafkaContainer container = new KafkaContainer("apache/kafka:" + System.getProperty("kafka.version"))
                    .withEnv("KAFKA_LOG_CLEANER_BACKOFF_MS", CLEANER_REST_MILLIS)
                    .withCreateContainerCmdModifier(
                            create -> create.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::9092")));
            container.start();
            return new TestBroker(container.getBootstrapServers(), container);
        }
        EmbeddedBroker broker =
                new EmbeddedBroker(folder, 0, settings -> settings.put("log.cleaner.backoff.ms", CLEANER_REST_MILLIS));
        return new TestBroker(broker.bootstrap(), broker);
    }

    /** Testcontainers logs a long complaint where there is none, so it is asked only if there is a sign of one. */
    private static boolean hasDocker() {
        boolean sign = System.getenv("DOCKER_HOST") != null
                || Stream.of("/var/run/docker.sock", System.getProperty("user.home") + "/.docker/run/docker.sock")
                        .anyMatch(socket -> new File(socket).exists());
        return sign && DockerClientFactory.instance().isDockerAvailable();
    }
}
