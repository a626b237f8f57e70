package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.Progress;
import dev.dewpoint.table.Tables;
import dev.dewpoint.tensor.Dtype;
import dev.dewpoint.tensor.TensorReader;
import dev.dewpoint.text.Lines;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The real Debezium engine on a real PostgreSQL feeds topology/fraud.yaml. Run it with {@code -Pdebezium}. */
@Timeout(90)
class DebeziumTest extends OnABroker {
    private static final String FIRST_ROWS = """
            INSERT INTO accounts SELECT n, n * 10.25 - 300, date '2020-01-01' + n, 'C' || n % 5, nullif(n / 2, 0), n % 7 = 0
              FROM generate_series(1, 200) n;
            INSERT INTO merchants SELECT n, 'Shop number ' || n, 's' || n % 3 FROM generate_series(1, 20) n;
            INSERT INTO logins SELECT n, 'd' || n % 30 FROM generate_series(1, 200) n;
            INSERT INTO payments SELECT n, 1 + n % 200, 1 + n % 20, timestamp '2024-01-01' + n * interval '5 hours'
              FROM generate_series(1, 600) n;
            """;

    private static final String CHANGES = """
            UPDATE accounts SET referrer_id = 3, balance = NULL, is_fraud = NULL WHERE id % 10 = 0;
            UPDATE accounts SET id = 900 WHERE id = 5;
            DELETE FROM accounts WHERE id % 13 = 0;
            UPDATE payments SET merchant_id = 1 WHERE id % 9 = 0;
            DELETE FROM payments WHERE id % 11 = 0;
            INSERT INTO payments SELECT n, 1, 1, timestamp '2024-01-01' + n * interval '5 hours' FROM generate_series(601, 700) n;
            TRUNCATE logins;
            INSERT INTO logins VALUES (1, 'new'), (2, 'new');
            UPDATE logins SET device = 'newer' WHERE account_id = 2;
            INSERT INTO merchants VALUES (99, 'The last change', NULL);
            """;

    @ParameterizedTest
    @ValueSource(strings = {"with schema", "without schema", "flattened"})
    void exportEqualsTheTables(String form) throws Exception {
        String prefix = form.replace(' ', '_');
        String yaml = Files.readString(Path.of("topology/fraud.yaml")).replace("bank.", prefix + ".");
        // A schema must do without the scale in the config.
        Config config = ConfigSource.ofText(
                        "fraud", form.equals("with schema") ? yaml.replace("{scale: 2}", "{}") : yaml)
                .set("name", prefix)
                .set("partitions", "2")
                .set("publish", "{interval: 0, members: true}")
                .resolve();
        try (Postgres postgres = new Postgres();
                Connection database = postgres.connect();
                Statement statement = database.createStatement();
                Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> producer = deployment.cluster().producer()) {
            statement.execute(Files.readString(Path.of("topology/fraud.sql")) + FIRST_ROWS);
            List<String> values = new CopyOnWriteArrayList<>();
            try (DebeziumEngine<ChangeEvent<String, String>> engine = DebeziumEngine.create(Json.class)
                    .using(settings(postgres, prefix, form))
                    .notifying(change -> {
                        var unused = producer.send(
                                new ProducerRecord<>(change.destination(), bytes(change.key()), bytes(change.value())));
                        values.add(String.valueOf(change.value()));
                    })
                    .build()) {
                new Thread(engine).start();
                await(() -> values.size() >= 1020);
                // Flattening drops truncates.
                statement.execute(form.equals("flattened") ? CHANGES.replace("TRUNCATE", "DELETE FROM") : CHANGES);
                await(() -> values.stream().anyMatch(value -> value.contains("The last change")));
            }
            producer.flush();
            Path fromTopics = folder.resolve("topics.safetensors");
            Path fromTables = folder.resolve("tables.safetensors");
            assertThat(command("export", deployment.cluster(), "--out", fromTopics)
                            .succeeds()
                            .out())
                    .contains(" 0 events rejected");
            command("export", deployment.cluster(), dump(database), "--out", fromTables)
                    .succeeds();
            assertThat(tensors(fromTopics)).isEqualTo(tensors(fromTables));

            List<Event> events = new ArrayList<>();
            new Tables(config, folder.resolve("dump"), null)
                    .read(
                            ArrayList<Event>::new,
                            (list, row) -> list.addAll(row.events()),
                            events::addAll,
                            Lines.FAIL,
                            Progress.NONE);
            checkSnapshot(deployment.cluster(), events);
            try (var paid = statement.executeQuery(
                    "SELECT count(*) FROM payments p JOIN accounts a ON a.id = account_id WHERE paid_at > (SELECT max(paid_at) FROM payments) - interval '90 days'")) {
                paid.next();
                assertThat(TensorReader.of(Files.readAllBytes(fromTopics))
                                .get("edge_index/account/pays/merchant", Dtype.I64)
                                .side(1))
                        .isEqualTo(paid.getInt(1));
            }
        }
    }

    private static Properties settings(Postgres postgres, String prefix, String form) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "name", prefix,
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "database.hostname", "127.0.0.1",
                "database.port", Integer.toString(postgres.port),
                "database.user", "test",
                "database.dbname", "postgres",
                "plugin.name", "pgoutput",
                "topic.prefix", prefix,
                "skipped.operations", "none"));
        settings.put("converter.schemas.enable", Boolean.toString(form.equals("with schema")));
        if (form.equals("flattened")) {
            settings.putAll(Map.of(
                    "transforms",
                    "flat",
                    "transforms.flat.type",
                    "io.debezium.transforms.ExtractNewRecordState",
                    "transforms.flat.delete.tombstone.handling.mode",
                    "rewrite"));
        }
        return settings;
    }

    private Path dump(Connection database) throws SQLException, IOException {
        Path dump = Files.createDirectory(folder.resolve("dump"));
        for (String table : List.of("accounts", "merchants", "logins", "payments")) {
            try (OutputStream out = Files.newOutputStream(dump.resolve(table + ".csv"))) {
                database.unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("COPY " + table + " TO STDOUT WITH CSV HEADER", out);
            }
        }
        return dump;
    }

    /** All that follows the header. */
    private static ByteBuffer tensors(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        return bytes.position(Long.BYTES + bytes.getInt(0));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
