package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.tables.Tables;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The real Debezium engine on a real PostgreSQL feeds topology/fraud.yaml. Run it with {@code -Pdebezium}. */
class DebeziumTest extends OnABroker {
    private static final String FIRST_ROWS = """
            INSERT INTO accounts SELECT n, n * 10.25 - 300, date '2020-01-01' + n, 'C' || n % 5, nullif(n / 2, 0), n % 7 = 0
              FROM generate_series(1, 200) n;
            INSERT INTO merchants SELECT n, 'Shop number ' || n, 's' || n % 3 FROM generate_series(1, 20) n;
            INSERT INTO logins SELECT n, 'd' || n % 30 FROM generate_series(1, 200) n;
            INSERT INTO payments SELECT n, 1 + n % 200, 1 + n % 20, timestamp '2024-01-01' + n * interval '5 hours'
              FROM generate_series(1, 600) n;
            CREATE TABLE notes (id int PRIMARY KEY, title text, views int, body text, data jsonb, tags text[],
              owners int[], readers bigint[], devices uuid[], embedding %s, weights real[]);
            ALTER TABLE notes ALTER body SET STORAGE EXTERNAL, ALTER data SET STORAGE EXTERNAL,
              ALTER tags SET STORAGE EXTERNAL, ALTER owners SET STORAGE EXTERNAL, ALTER readers SET STORAGE EXTERNAL,
              ALTER devices SET STORAGE EXTERNAL, ALTER weights SET STORAGE EXTERNAL, ALTER embedding SET STORAGE EXTERNAL;
            INSERT INTO notes SELECT n, 'note ' || n, 0, repeat('word' || n || ' ', 500), to_jsonb(repeat('x' || n || ' ', 900)),
              array_fill('tag' || n, ARRAY[400]), array_fill(n, ARRAY[600]), array_fill(n + 20, ARRAY[600]),
              array_fill(md5(n::text)::uuid, ARRAY[200]), array_fill(n, ARRAY[600]), array_fill(n / 4.0, ARRAY[600])
              FROM generate_series(1, 4) n;
            CREATE TABLE seats (id int PRIMARY KEY, account_id int, merchant_id int);
            INSERT INTO seats VALUES (1, 1, 1), (2, 1, 1), (3, 2, 1), (4, 3, 1), (5, 4, 1);
            CREATE TABLE days (id int, day date, at timestamp, zoned timestamptz, PRIMARY KEY (id, day));
            INSERT INTO days SELECT n, date '2024-10-04', timestamp '2020-01-02 03:04:05.678', timestamptz '2021-06-01 12:00+02'
              FROM generate_series(1, 3) n;
            """;

    private static final String CHANGES = """
            UPDATE accounts SET referrer_id = 3, balance = NULL, is_fraud = NULL WHERE id % 10 = 0;
            UPDATE accounts SET id = 900 WHERE id = 5;
            DELETE FROM accounts WHERE id % 13 = 0;
            UPDATE payments SET merchant_id = 1 WHERE id % 9 = 0;
            DELETE FROM payments WHERE id % 11 = 0;
            INSERT INTO payments SELECT n, 1, 1, timestamp '2024-01-01' + n * interval '5 hours' FROM generate_series(601, 700) n;
            UPDATE notes SET views = 1;
            UPDATE notes SET title = 'renamed', owners = ARRAY[9] WHERE id = 2;
            UPDATE notes SET readers = NULL, body = NULL WHERE id = 3;
            DELETE FROM notes WHERE id = 4;
            DELETE FROM seats WHERE id IN (1, 4);
            UPDATE seats SET merchant_id = nullif(id, 5) WHERE id IN (3, 5);
            DELETE FROM days WHERE id = 1;
            TRUNCATE logins;
            INSERT INTO logins VALUES (3, 'brief');
            TRUNCATE logins;
            INSERT INTO logins VALUES (1, 'new'), (2, 'new');
            UPDATE logins SET device = 'newer' WHERE account_id = 2;
            INSERT INTO merchants VALUES (99, 'The last change', NULL);
            """;

    private static final int FIRST_ROW_COUNT = 1032;

    /** Flattening drops truncates, so it gets deletes instead. */
    private record Form(String timeMode, boolean keySchema, boolean valueSchema, boolean flattened) {
        Map<String, String> settings() {
            Map<String, String> settings = new HashMap<>(Map.of(
                    "time.precision.mode", timeMode,
                    "key.converter.schemas.enable", Boolean.toString(keySchema),
                    "value.converter.schemas.enable", Boolean.toString(valueSchema)));
            if (flattened) {
                settings.putAll(Map.of(
                        "transforms", "flat",
                        "transforms.flat.type", "io.debezium.transforms.ExtractNewRecordState",
                        "transforms.flat.delete.tombstone.handling.mode", valueSchema ? "tombstone" : "rewrite"));
            }
            return settings;
        }

        /** Without a schema a date in a key is a number or a text like any other, and a decimal needs its scale. */
        Config config() throws IOException {
            String yaml = Files.readString(Path.of("topology/fraud.yaml"))
                            .replace("nodes:\n", "nodes:\n  note: {}\n  day: {}\n")
                            .replace("relations:\n", """
                                    relations:
                                      mentions: {from: note, to: account}
                                      seen_on: {from: note, to: device}
                                      sits_at: {from: account, to: merchant}
                                    """)
                    + Files.readString(Path.of("src/test/resources/debezium-tables.yaml"))
                            .indent(2);
            yaml = valueSchema ? yaml.replace("{scale: 2}", "{}") : yaml.replace("[id, day]", "id");
            return ConfigSource.ofText("fraud", yaml.replace("bank.", timeMode + "."))
                    .set("name", timeMode)
                    .set("partitions", "2")
                    .set("publish", "{interval: 0, members: true}")
                    .resolve();
        }
    }

    @Test
    void inEnvelopesTheGraphEqualsTheTables() throws Exception {
        check(
                CHANGES,
                new Form("adaptive", false, true, false),
                new Form("isostring", true, true, false),
                new Form("nanoseconds", true, false, false),
                new Form("structured", false, false, false));
    }

    @Test
    void flattenedTheGraphEqualsTheTables() throws Exception {
        check(
                CHANGES.replace("TRUNCATE", "DELETE FROM"),
                new Form("connect", false, true, true),
                new Form("microseconds", false, false, true));
    }

    /** All forms are exported, and the first is also run as a service. */
    private void check(String changes, Form... forms) throws Exception {
        try (Postgres postgres = new Postgres();
                Connection database = postgres.connect();
                Statement statement = database.createStatement();
                Deployment deployment = deploy(forms[0].config());
                KafkaProducer<byte[], byte[]> producer = deployment.cluster().producer()) {
            statement.execute(
                    Files.readString(Path.of("topology/fraud.sql")) + FIRST_ROWS.replace("%s", vectorType(statement)));
            List<DebeziumConnector> connectors = Stream.of(forms)
                    .map(form -> new DebeziumConnector(postgres, form.timeMode(), form.settings(), producer))
                    .toList();
            try {
                await(() -> connectors.stream().allMatch(one -> one.values().size() >= FIRST_ROW_COUNT));
                statement.execute(changes);
                for (DebeziumConnector connector : connectors) {
                    await(() -> connector.values().stream().anyMatch(value -> value.contains("The last change")));
                    assertThat(connector.values()).anyMatch(value -> value.contains("__debezium_unavailable_value"));
                }
            } finally {
                for (DebeziumConnector connector : connectors) {
                    connector.close();
                }
            }
            producer.flush();
            Path dump = dump(database);
            for (Form form : forms) {
                checkExport(form, dump, statement);
            }
            List<Event> events = new ArrayList<>();
            new Tables(forms[0].config(), dump, null)
                    .read(
                            ArrayList<Event>::new,
                            (list, row) -> list.addAll(row.events()),
                            events::addAll,
                            Lines.FAIL,
                            Progress.NONE);
            checkSnapshot(deployment.cluster(), events);
        }
    }

    private void checkExport(Form form, Path dump, Statement statement) throws Exception {
        Path fromTopics = folder.resolve("topics.safetensors");
        Path fromTables = folder.resolve("tables.safetensors");
        try (Cluster cluster = connect(form.config())) {
            assertThat(command("export", cluster, "--out", fromTopics)
                            .succeeds()
                            .out())
                    .as("%s", form)
                    .contains(" 0 events rejected");
            command("export", cluster, dump, "--out", fromTables).succeeds();
        }
        assertThat(tensors(fromTopics)).as("%s", form).isEqualTo(tensors(fromTables));
        try (ResultSet paid = statement.executeQuery(
                "SELECT count(*) FROM payments p JOIN accounts a ON a.id = account_id WHERE paid_at > (SELECT max(paid_at) FROM payments) - interval '90 days'")) {
            paid.next();
            assertThat(TensorReader.of(Files.readAllBytes(fromTopics))
                            .get("edge_index/account/pays/merchant", Dtype.I64)
                            .side(1))
                    .isEqualTo(paid.getInt(1));
        }
    }

    /** That of pgvector, where the server has it. */
    private static String vectorType(Statement statement) throws SQLException {
        try (ResultSet found = statement.executeQuery("SELECT FROM pg_available_extensions WHERE name = 'vector'")) {
            if (!found.next()) {
                return "float8[]";
            }
        }
        statement.execute("CREATE EXTENSION vector");
        return "vector(600)";
    }

    private Path dump(Connection database) throws SQLException, IOException {
        Path dump = Files.createDirectory(folder.resolve("dump"));
        for (String table : List.of("accounts", "merchants", "logins", "payments", "notes", "seats", "days")) {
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
}
