package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.demo.Demo;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Runs the service on a generated graph that keeps changing, with a line per snapshot.")
final class DemoCommand extends BaseCommand implements Demo.Audience {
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
        Demo demo = new Demo(overrides.over(ConfigSource.empty().set("name", "demo")), driftSeconds, seconds, this);
        CompletableFuture<Boolean> stop = Lifetime.stopRequest();
        if (fedBroker != null) {
            demo.feed(fedBroker, stop);
        } else {
            err().println("Starting Kafka and the service");
            demo.run(Port.orPreferred(kafkaPort, Port.KAFKA), http.place(), stop);
        }
    }

    @Override
    public void started(Deployment deployment) {
        out().println(deployment.describe());
    }

    @Override
    public void published(Snapshot snapshot) {
        out().println(Listing.line(snapshot));
    }

    @Override
    public void ended(Snapshot last) {
        Listing.print(last, out());
    }

    @Override
    public void leftBehind(Path folder) {
        err().println("Could not remove " + folder);
    }
}
