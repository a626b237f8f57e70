package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.FolderLock;
import dev.dewpoint.base.io.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real Kafka broker, with its controller, in this process and on loopback. Its data outlives it. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";
    private static final int NODE = 1;

    private final FolderLock lock;
    private final KafkaRaftServer server;
    private final int port;

    /** Port 0 takes any free one. */
    public EmbeddedBroker(Path folder, int wantedPort) throws IOException {
        this(folder, wantedPort, settings -> {});
    }

    /** {@code adjust} may change the broker's settings. */
    public EmbeddedBroker(Path folder, int wantedPort, Consumer<Map<String, Object>> adjust) throws IOException {
        lock = new FolderLock(folder);
        try {
            int controllerPort;
            try (ServerSocket main = bind(wantedPort);
                    ServerSocket controller = bind(0)) {
                port = main.getLocalPort();
                controllerPort = controller.getLocalPort();
            }
            Path logs = folder.resolve("logs").toAbsolutePath();
            if (logs.toString().contains(",")) {
                throw new ConfigRefusal(folder + ": Kafka cannot keep its data under a path that has a comma");
            }
            if (!Files.exists(logs.resolve("meta.properties"))) {
                format(logs.toString());
            }
            Map<String, Object> settings = settings(logs, controllerPort);
            adjust.accept(settings);
            server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
            server.startup();
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public String bootstrap() {
        return HOST + ":" + port;
    }

    @Override
    public void close() throws IOException {
        server.shutdown();
        server.awaitShutdown();
        lock.close();
    }

    private Map<String, Object> settings(Path logs, int controllerPort) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", NODE);
        settings.put("log.dirs", logs.toString());
        settings.put(
                "listeners", "PLAINTEXT://" + bootstrap() + "," + CONTROLLER + "://" + HOST + ":" + controllerPort);
        settings.put("advertised.listeners", "PLAINTEXT://" + bootstrap());
        settings.put("controller.listener.names", CONTROLLER);
        settings.put("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
        for (String topic : List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
            settings.put(topic + ".num.partitions", 1);
            settings.put(topic + ".replication.factor", "1");
        }
        settings.put("transaction.state.log.min.isr", 1);
        // Every commit writes to these two, and only a closed segment is compacted.
        settings.put("transaction.state.log.segment.bytes", 4 << 20);
        settings.put("offsets.topic.segment.bytes", 4 << 20);
        settings.put("log.segment.delete.delay.ms", 5_000);
        settings.put("group.initial.rebalance.delay.ms", 0);
        // After a crash, the new broker waits this long for the old one's registration to lapse.
        settings.put("broker.session.timeout.ms", 2000);
        settings.put("broker.heartbeat.interval.ms", 500);
        // A topic that a producer created by accident would forget its events after a week.
        settings.put("log.retention.ms", -1);
        settings.put("offsets.retention.minutes", Integer.MAX_VALUE);
        settings.put("log.retention.check.interval.ms", 30_000);
        settings.put("log.cleaner.dedupe.buffer.size", 16 << 20);
        // Writes wait this long for company, which adds to every commit.
        settings.put("group.coordinator.append.linger.ms", 0);
        settings.put("socket.send.buffer.bytes", -1);
        settings.put("socket.receive.buffer.bytes", -1);
        return settings;
    }

    private static ServerSocket bind(int port) throws IOException {
        try {
            return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        } catch (BindException e) {
            throw new Refusal("port " + port
                    + " is taken; choose another with --kafka-port, or use the broker there with --bootstrap");
        }
    }

    private static void format(String logs) throws IOException {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(NODE)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setDirectories(List.of(logs))
                    .setMetadataLogDirectory(logs)
                    .setControllerListenerName(CONTROLLER)
                    .run();
        } catch (Exception e) {
            throw new IOException("cannot prepare " + logs + ": " + e.getMessage(), e);
        }
    }
}
