package dev.dewpoint.service;

import dev.dewpoint.base.io.DiskWatch;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.service.http.History;
import dev.dewpoint.service.http.Metrics;
import dev.dewpoint.service.http.SampleRoutes;
import dev.dewpoint.service.http.ServiceMetrics;
import dev.dewpoint.service.http.StatusRoutes;
import dev.dewpoint.service.http.WebServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** A service with its status server and, where no broker is named, an embedded one. */
public final class Deployment implements Closeable {
    public static final String BROKER_FOLDER = "kafka";

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Cluster cluster;
    private final Service service;
    private final Metrics metrics;
    private final History history = new History();
    private final String address;

    public Deployment(
            Config config,
            Optional<String> bootstrap,
            Path folder,
            int kafkaPort,
            WebServer.Place http,
            boolean acceptMissing)
            throws IOException {
        useFolder(folder);
        NativeCode.loadRocksDb(folder);
        try {
            WebServer status = own(new WebServer(http));
            String broker = bootstrap.isPresent()
                    ? bootstrap.get()
                    : own(new EmbeddedBroker(folder.resolve(BROKER_FOLDER), kafkaPort))
                            .bootstrap();
            Timings.ended("broker");
            cluster = own(new Cluster(config, broker, Cluster.PATIENCE));
            Timings.ended("cluster");
            metrics = own(new Metrics(status, config.name()));
            ServiceMetrics ownMetrics = new ServiceMetrics(metrics.registry());
            service =
                    own(new Service(cluster, folder.resolve("streams"), status.endpoint(), acceptMissing, manifest -> {
                        ownMetrics.published(manifest);
                        history.published(manifest);
                    }));
            ownMetrics.observe(service, metrics);
            metrics.beforeEachScrape(() -> service.updateMetrics(metrics.registry()));
            Timings.ended("service");
            StatusRoutes.add(status, service, history);
            own(new SampleRoutes(status, service::shards, service, http.token(), metrics.registry()));
            status.start();
            address = status.address();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Creates the data folder, which also stands in for a temp folder that will not do. */
    public static void useFolder(Path folder) throws IOException {
        DiskWatch.writingTo(folder);
        Files.createDirectories(folder);
        NativeCode.chooseFolder(TempFolders.SYSTEM, folder);
    }

    public Cluster cluster() {
        return cluster;
    }

    public Metrics metrics() {
        return metrics;
    }

    /** Of the status server. */
    public String address() {
        return address;
    }

    public String describe() {
        return "Kafka is at " + cluster.bootstrap() + ", and the status page at " + address + "/";
    }

    /** Completes with {@code stop}, or exceptionally if the service fails first. */
    public CompletableFuture<Boolean> until(CompletableFuture<Boolean> stop) {
        return stop.applyToEither(
                service.failure().thenCompose(CompletableFuture::<Boolean>failedFuture), stopped -> stopped);
    }

    @Override
    public void close() throws IOException {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Deployment.class).warn("Could not stop cleanly", e);
            }
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }
}
