package dev.dewpoint.input.changes;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Omissions;
import dev.dewpoint.base.graph.TupleValues;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.intake.TupleAssembler;
import dev.dewpoint.input.tables.Conventions;
import dev.dewpoint.input.tables.TupleMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a table's topic: Debezium's, with or without their schema, or flattened, or plain tuples as JSON.
 * Serves one thread.
 */
public final class ChangeParser {
    private final TableSpec table;
    private final TupleMapper mapper;
    private final ChangeFields fields;

    /** {@code before} is the tuple itself where there is no envelope. */
    private record Change(@Nullable RecordKey key, boolean enveloped, Struct before, Event.Origin origin) {}

    public ChangeParser(TableSpec table, Config config) {
        this.table = table;
        mapper = new TupleMapper(table, config);
        fields = new ChangeFields(table, mapper);
    }

    public List<Event> parse(@Nullable Slice keyBytes, @Nullable Slice value) {
        RecordKey key = RecordKey.of(keyBytes, table.key());
        Struct record =
                value == null ? Struct.ABSENT : Struct.of(Tree.parseJson(value.bytes(), value.from(), value.length()));
        Tree json = record.value();
        if (json.isAbsent()) {
            // A delete from a table without a primary key is followed by a tombstone without a key.
            return key == null ? List.of() : List.of(delete(new Change(key, false, record, Event.Origin.UNKNOWN)));
        }
        if (!json.isMap()) {
            throw new Refusal("a row must be a JSON object");
        }
        boolean enveloped = record.has("op")
                && (record.has("after")
                        || record.has("before")
                        || json.get("source").isMap());
        Change change = enveloped
                ? new Change(key, true, record.field("before"), SourcePosition.inEnvelope(json.get("source")))
                : new Change(key, false, record, SourcePosition.inFlatTuple(json));
        String op = enveloped
                ? json.get("op").text()
                : json.get("__deleted").or(false).flag()
                        ? "d"
                        : json.get("__op").or("u").text();
        return switch (op) {
            case "r", "c", "u" ->
                upsert(
                        change,
                        enveloped ? record.field("after") : record,
                        op.equals("u") && (!enveloped || isPostgres(json)));
            case "d" -> List.of(delete(change));
            case "t" ->
                List.of(
                        new Event.TopicTruncate(table.name(), change.origin()),
                        new Event.Truncate(table.name(), change.origin()));
            default -> throw Refusal.unknown("op", op, List.of("r", "c", "u", "d", "t"));
        };
    }

    private List<Event> upsert(Change change, Struct after, boolean mayOmit) {
        if (!after.value().isMap()) {
            throw after.value().expected("the row");
        }
        Conventions conventions = after.schema().isAbsent() ? Conventions.DEBEZIUM : Conventions.DEBEZIUM_WITH_SCHEMA;
        Omissions omissions = Omissions.none();
        @Nullable Object[] tuple = fields.read(after, mayOmit ? change.before() : null, omissions);
        if (change.key() != null) {
            TupleValues values = mapper.values(tuple, conventions, omissions.marked());
            return List.of(onTopic(
                    change.key(),
                    change,
                    change.enveloped() && change.before().value().isMap() ? formerKey(change) : "",
                    values,
                    omissions));
        }
        // Without a record key, an update that changes the mapping's key shows that only in "before".
        String id = mapper.keyOf(tuple);
        String former = change.enveloped() ? fields.keyIn(change.before()) : null;
        List<Event> events = new ArrayList<>();
        if (former != null && !former.equals(id)) {
            events.add(delete(change));
        }
        if (!omissions.marked().isEmpty() && (id == null || !change.enveloped())) {
            throw TupleAssembler.lacksValue(
                    table.neededColumns().get(omissions.marked().nextSetBit(0)));
        }
        if (id != null && change.enveloped()) {
            events.add(onTopic(
                    RecordKey.standIn(id),
                    change,
                    "",
                    mapper.values(tuple, conventions, omissions.marked()),
                    omissions));
        } else if (id != null || !mapper.isOnlyEnds()) {
            events.add(mapper.map(tuple, conventions, change.origin()));
        }
        return events;
    }

    private Event delete(Change change) {
        if (change.key() != null) {
            return onTopic(change.key(), change, formerKey(change), null, Omissions.none());
        }
        String id = fields.keyIn(change.before());
        if (id == null) {
            throw new Refusal("a delete has no record key, and lacks the key " + String.join(", ", table.key())
                    + "; give the table a primary key, or set REPLICA IDENTITY FULL");
        }
        return change.enveloped()
                ? onTopic(RecordKey.standIn(id), change, id, null, Omissions.none())
                : new Event.TableTuple(table.name(), id, change.origin(), List.of());
    }

    private Event onTopic(
            RecordKey key, Change change, String formerKey, @Nullable TupleValues values, Omissions omissions) {
        return new Event.TopicTuple(
                table.name(), key.identity(), !key.isMappingKey(), change.origin(), formerKey, values, omissions);
    }

    /** Finds a tuple that did not come under this record key, such as one from a file. Empty where nothing says. */
    private String formerKey(Change change) {
        Struct key = Objects.requireNonNull(change.key()).columns();
        Struct before = change.before();
        try {
            String id = before.value().isMap() && !isStub(before, key) ? fields.keyIn(before) : null;
            // The value's schema decides, as it did for the tuple's id.
            id = id != null
                    ? id
                    : fields.keyIn(
                            before.value().isAbsent() && before.schema().isAbsent()
                                    ? key
                                    : new Struct(key.value(), before.schema()));
            return Objects.requireNonNullElse(id, "");
        } catch (Refusal e) {
            return "";
        }
    }

    /** By default PostgreSQL gives only the primary key of a deleted tuple, and Debezium fills the rest with zeros. */
    private static boolean isStub(Struct before, Struct recordKey) {
        return before.value().children().entrySet().stream()
                .filter(column ->
                        !recordKey.has(column.getKey()) && !column.getKey().startsWith("__"))
                .allMatch(column -> column.getValue().isAbsent()
                        || Set.of("", "0", "0.0", "false", "AA==")
                                .contains(String.valueOf(column.getValue().value()))
                        || String.valueOf(column.getValue().value()).startsWith("1970-01-01"));
    }

    private static boolean isPostgres(Tree envelope) {
        return envelope.get("source").get("connector").or("postgresql").text().equals("postgresql");
    }
}
