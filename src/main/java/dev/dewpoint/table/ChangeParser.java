package dev.dewpoint.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Slice;
import dev.dewpoint.io.Tree;
import dev.dewpoint.text.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a table's topic: Debezium's, with or without their schema, or flattened, or plain rows as JSON.
 * Serves one thread.
 */
public final class ChangeParser {
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";

    /** Debezium's and Kafka Connect's names for a time that is a count since 1970. */
    private static final Map<String, TimeUnit> TIME_UNITS = Map.of(
            "io.debezium.time.Date", TimeUnit.DAYS,
            "org.apache.kafka.connect.data.Date", TimeUnit.DAYS,
            "io.debezium.time.Timestamp", TimeUnit.MILLISECONDS,
            "org.apache.kafka.connect.data.Timestamp", TimeUnit.MILLISECONDS,
            "io.debezium.time.MicroTimestamp", TimeUnit.MICROSECONDS,
            "io.debezium.time.NanoTimestamp", TimeUnit.NANOSECONDS);

    private final TableSpec table;
    private final RowMapper mapper;

    /** Some JSON, and its schema if that came with it. */
    private record Struct(Tree value, Tree schema) {
        static Struct of(Tree json) {
            boolean wrapped = json.isMap() && json.children().keySet().equals(Set.of("schema", "payload"));
            return wrapped
                    ? new Struct(json.get("payload"), json.get("schema"))
                    : new Struct(json, new Tree("schema", null));
        }

        Struct field(String name) {
            Tree fields = schema.get("fields").or(List.of());
            return new Struct(
                    value.get(name),
                    fields.list().stream()
                            .filter(field -> name.equals(field.get("field").value()))
                            .findFirst()
                            .orElse(new Tree(name, null)));
        }

        boolean has(String name) {
            return value.value() instanceof Map<?, ?> map && map.containsKey(name);
        }
    }

    public ChangeParser(TableSpec table, Config config) {
        this.table = table;
        mapper = new RowMapper(table, config);
    }

    public List<Event> parse(int partition, @Nullable Slice key, @Nullable Slice value) {
        Struct record = Struct.of(
                value == null ? new Tree("", null) : Tree.parseJson(value.bytes(), value.from(), value.length()));
        if (record.value().isAbsent()) {
            return List.of(delete(key, record, new Event.Origin(partition, -1)));
        }
        if (!record.value().isMap()) {
            throw new Refusal("a row must be a JSON object");
        }
        boolean enveloped = record.has("op")
                && (record.has("after")
                        || record.has("before")
                        || record.value().get("source").isMap());
        Event.Origin origin = new Event.Origin(
                partition, enveloped ? position(record.value().get("source"), "") : position(record.value(), "__"));
        String op = enveloped
                ? record.value().get("op").text()
                : record.value().get("__deleted").or(false).flag()
                        ? "d"
                        : record.value().get("__op").or("u").text();
        Struct before = enveloped ? record.field("before") : record;
        return switch (op) {
            case "r", "c", "u" ->
                upsert(enveloped ? record.field("after") : record, enveloped && key == null ? before : null, origin);
            case "d" -> List.of(delete(key, before, origin));
            case "t" -> List.of(new Event.Truncate(table.name(), origin));
            default -> throw Refusal.unknown("op", op, List.of("r", "c", "u", "d", "t"));
        };
    }

    /** Without a primary key, an update that changes the mapping's key shows that only in {@code before}. */
    private List<Event> upsert(Struct after, @Nullable Struct before, Event.Origin origin) {
        if (!after.value().isMap()) {
            throw after.value().expected("the row");
        }
        Conventions conventions = after.schema().isAbsent() ? Conventions.DEBEZIUM : Conventions.DEBEZIUM_WITH_SCHEMA;
        Event.TableRow row = mapper.map(cells(after, true), conventions, origin);
        String former = before == null ? null : keyIn(before);
        return former == null || former.equals(row.key())
                ? List.of(row)
                : List.of(new Event.TableRow(table.name(), former, origin, List.of()), row);
    }

    private Event delete(@Nullable Slice key, Struct before, Event.Origin origin) {
        Struct recordKey = recordKey(key);
        String id = keyIn(recordKey);
        if (id == null && (key == null || !isStub(before, recordKey))) {
            id = keyIn(before);
        }
        if (id == null) {
            throw new Refusal("a delete lacks the key " + String.join(", ", table.key())
                    + "; make that the table's primary key, or set REPLICA IDENTITY FULL");
        }
        return new Event.TableRow(table.name(), id, origin, List.of());
    }

    /** By default PostgreSQL gives only the primary key of a deleted row, and Debezium fills the rest with zeros. */
    private static boolean isStub(Struct before, Struct recordKey) {
        return before.value().children().entrySet().stream()
                .filter(column ->
                        !recordKey.has(column.getKey()) && !column.getKey().startsWith("__"))
                .allMatch(column -> column.getValue().isAbsent()
                        || Set.of("", "0", "0.0", "false", "AA==")
                                .contains(String.valueOf(column.getValue().value()))
                        || String.valueOf(column.getValue().value()).startsWith("1970-01-01"));
    }

    /** A bare value stands for a key of one column. */
    private Struct recordKey(@Nullable Slice key) {
        Tree json;
        String text = key == null ? "" : new String(key.bytes(), key.from(), key.length(), UTF_8);
        if (text.startsWith("{") || text.startsWith("\"")) {
            json = Tree.parseJson(text);
        } else {
            json = new Tree("", text.startsWith("Struct{") ? null : text);
        }
        Struct struct = Struct.of(json);
        Object bare = struct.value().isMap() ? null : struct.value().value();
        return bare == null
                ? struct
                : Struct.of(new Tree(
                        "", table.key().size() == 1 ? Map.of(table.key().get(0), bare) : null));
    }

    private @Nullable String keyIn(Struct struct) {
        return struct.value().isMap() ? mapper.keyOf(cells(struct, false)) : null;
    }

    /** All the needed columns, or else the key's alone. */
    private @Nullable Object[] cells(Struct row, boolean whole) {
        @Nullable Object[] cells = new Object[mapper.cells().size()];
        for (ColumnReader cell : mapper.cells()) {
            if (whole || cell.position() < table.key().size()) {
                String name =
                        ColumnNames.keyIn((Map<?, ?>) requireNonNull(row.value().value()), cell.name());
                if (name == null && whole && !cell.column().optional()) {
                    throw new Refusal("the row lacks the column " + Refusal.quote(cell.name())
                            + "; if that is in order, give it optional: true under columns");
                }
                try {
                    cells[cell.position()] = name == null ? null : cell.decoded(typed(row.field(name)));
                } catch (Refusal e) {
                    throw e.at(cell.name());
                }
            }
        }
        return cells;
    }

    private static @Nullable Object typed(Struct field) {
        String type = field.schema().get("name").or("").text();
        Object value = field.value().value();
        if (type.equals(DECIMAL) && value instanceof String base64) {
            return ColumnReader.decimal(
                    base64, (int) field.schema().get("parameters").get("scale").whole(-1000, 1000));
        }
        TimeUnit unit = TIME_UNITS.get(type);
        return unit != null && value instanceof Number count
                ? Instant.ofEpochMilli(Timestamps.bounded((double) unit.toMillis(count.longValue())))
                : value;
    }

    /** PostgreSQL's place in its log, or the time of the change where a database names none. */
    private static long position(Tree source, String prefix) {
        Set<String> names = source.children().keySet();
        return Stream.of(prefix + "lsn", prefix + "source_lsn", prefix.isEmpty() ? "ts_ms" : "__source_ts_ms")
                .filter(names::contains)
                .findFirst()
                .map(name -> source.get(name).value())
                .filter(Number.class::isInstance)
                .map(number -> ((Number) number).longValue())
                .orElse(-1L);
    }
}
