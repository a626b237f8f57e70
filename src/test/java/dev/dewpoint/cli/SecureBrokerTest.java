package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.kafka.EmbeddedBroker;
import dev.dewpoint.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The service and the commands against SASL/SCRAM over TLS, with their settings in the environment. */
@Timeout(240)
class SecureBrokerTest {
    private static final String SECRET = "hunter2secret";
    private static final String PASSWORD = "a\"\\ " + SECRET;

    @TempDir
    private Path folder;

    private final Map<String, String> environment = new HashMap<>();

    @Test
    void everythingWorksAndThePasswordShowsNowhere() throws Exception {
        int port = Port.orPreferred(null, 0);
        Path keys = folder.resolve("keys.p12");
        Path certificate = folder.resolve("ca.pem");
        keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "SAN=ip:127.0.0.1");
        keytool(keys, "-exportcert", "-rfc", "-file", certificate.toString());
        try (EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, settings -> {
                    Stream.of("listeners", "advertised.listeners")
                            .forEach(key -> settings.put(key, settings.get(key) + ",SASL_SSL://127.0.0.1:" + port));
                    settings.putAll(Map.of(
                            "listener.security.protocol.map",
                                    "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                            "sasl.enabled.mechanisms", "SCRAM-SHA-256",
                            "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config",
                                    "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                            "ssl.keystore.location", keys.toString(),
                            "ssl.keystore.password", "changeit"));
                });
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            "dewpoint", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), PASSWORD)))
                    .all()
                    .get();
            environment.putAll(Map.of(
                    "DEWPOINT_BOOTSTRAP", "127.0.0.1:" + port,
                    "DEWPOINT_CONDENSE_MAX_NODES", "77",
                    "DEWPOINT_KAFKA_SECURITY_PROTOCOL", "SASL_SSL",
                    "DEWPOINT_KAFKA_SASL_MECHANISM", "SCRAM-SHA-256",
                    "DEWPOINT_KAFKA_SASL_USERNAME", "dewpoint",
                    "DEWPOINT_KAFKA_SASL_PASSWORD", PASSWORD,
                    "DEWPOINT_KAFKA_SSL_TRUSTSTORE_TYPE", "PEM",
                    "DEWPOINT_KAFKA_SSL_TRUSTSTORE_LOCATION", certificate.toString()));
            useTheService();

            environment.put("DEWPOINT_KAFKA_SASL_PASSWORD", "wrong " + SECRET);
            assertThat(lines(launch("wrong", "status").finish(1)))
                    .singleElement()
                    .asString()
                    .contains("refused the connection")
                    .doesNotContain(SECRET);
            environment.keySet().removeIf(name -> name.matches(".*SASL_(USERNAME|PASSWORD)"));
            environment.put(
                    "DEWPOINT_KAFKA_SASL_JAAS_CONFIG",
                    "org.apache.kafka.common.security.scram.ScramLoginModule required password=a " + SECRET + ";");
            assertThat(lines(launch("garbled", "status").finish(2)))
                    .singleElement()
                    .asString()
                    .contains("sasl.jaas.config")
                    .doesNotContain(SECRET);
        }
    }

    private void useTheService() throws Exception {
        int httpPort = Port.orPreferred(null, 0);
        Path snapshot = folder.resolve("snapshot");
        StringBuilder shown = new StringBuilder();
        environment.put("JAVA_TOOL_OPTIONS", "-Dorg.slf4j.simpleLogger.defaultLogLevel=info");
        try (Launched service = launch("run", "run", "--data-dir", folder.resolve("state"), "--http-port", httpPort)) {
            shown.append(launch("send", "send", "topology/shop.jsonl").finish(0))
                    .append(launch("snapshot", "snapshot", "--caught-up", "--timeout", 90, "--out", snapshot)
                            .finish(0))
                    .append(launch("export", "export", "--out", folder.resolve("whole"))
                            .finish(0));
            for (String path : List.of("/", "/overview", "/status", "/metrics", "/rejected", "/snapshot")) {
                try (InputStream body = URI.create("http://127.0.0.1:" + httpPort + path)
                        .toURL()
                        .openStream()) {
                    shown.append(new String(body.readAllBytes(), UTF_8));
                }
            }
            service.end("TERM");
        }
        shown.append(launch("reset", "reset").finish(0)).append(Files.readString(folder.resolve("run.log")));
        environment.remove("JAVA_TOOL_OPTIONS");
        assertThat(SnapshotFile.readHeader(snapshot)
                        .setting("condense")
                        .get("max_nodes")
                        .count())
                .isEqualTo(77);
        assertThat(shown.toString().contains("sasl.jaas.config = [hidden]"))
                .as("the clients have logged their settings")
                .isTrue();
        assertThat(shown.toString().contains(SECRET)).as("the password shows").isFalse();
    }

    private Launched launch(String log, String command, Object... options) throws IOException {
        return new Launched(
                        folder.resolve(log + ".log"),
                        Stream.concat(Stream.of(command, "topology/shop.yaml"), Stream.of(options))
                                .toArray())
                .start(environment);
    }

    private static Stream<String> lines(String log) {
        return log.lines().filter(line -> !line.contains("incubator"));
    }

    private static void keytool(Path keys, String... args) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keys.toString(),
                "-storepass",
                "changeit"));
        command.addAll(List.of(args));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }
}
