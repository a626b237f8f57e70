package dev.dewpoint.input.changes;

import dev.dewpoint.base.graph.Omissions;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.input.tables.ColumnReader;
import dev.dewpoint.input.tables.TupleMapper;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the fields that a mapping needs from a tuple of a topic. A placeholder gives a blank field. Serves one thread. */
final class ChangeFields {
    private static final Object UNCHANGED = new Object();

    private final TableSpec table;
    private final TupleMapper mapper;
    private final Set<String> vectors;

    ChangeFields(TableSpec table, TupleMapper mapper) {
        this.table = table;
        this.mapper = mapper;
        vectors = Stream.ofNullable(table.node())
                .flatMap(node -> node.features().stream())
                .filter(feature -> feature.kind() == TableSpec.Feature.Kind.VECTOR)
                .map(TableSpec.Feature::column)
                .collect(Collectors.toSet());
    }

    /** Fills in {@code omissions}. {@code before} is null unless the change may be an update from PostgreSQL. */
    @Nullable
    Object[] read(Struct tuple, @Nullable Struct before, Omissions omissions) {
        @Nullable Object[] fields = new Object[mapper.fields().size()];
        for (ColumnReader reader : mapper.fields()) {
            Struct field = tuple.column(reader.name());
            if (field == null && !reader.column().optional()) {
                throw new Refusal("the row lacks the column " + Refusal.quote(reader.name())
                        + "; if that is in order, give it optional: true under columns");
            }
            Object value = field == null ? null : decode(field, reader);
            int at = reader.position();
            fields[at] = value == UNCHANGED ? null : value;
            omissions.marked().set(at, value == UNCHANGED);
            // Where the old tuple comes whole, so does the new one.
            omissions.nulls().set(at, field != null && value == null && before != null && !hasValue(before, reader));
            if (field != null && value instanceof List<?> items) {
                omissions
                        .large()
                        .set(
                                at,
                                Placeholders.mayTurnNull(
                                        items, field.schema(), vectors.contains(reader.name()), tuple.size()));
            }
        }
        return fields;
    }

    /** The mapping's key, or null where {@code tuple} lacks a part of it. */
    @Nullable
    String keyIn(Struct tuple) {
        @Nullable Object[] fields = new Object[mapper.fields().size()];
        for (String name : table.key()) {
            Struct field = tuple.column(name);
            Object value = field == null ? null : decode(field, mapper.field(name));
            fields[mapper.field(name).position()] = value == UNCHANGED ? null : value;
        }
        return mapper.keyOf(fields);
    }

    private static boolean hasValue(Struct tuple, ColumnReader reader) {
        Struct field = tuple.column(reader.name());
        return field != null && !field.value().isAbsent();
    }

    private static @Nullable Object decode(Struct field, ColumnReader reader) {
        if (Placeholders.isOne(field.value().value())) {
            return UNCHANGED;
        }
        try {
            Object value = ConnectTypes.decode(field.value().value(), field.schema(), reader);
            // An array of decimals shows only now.
            return Placeholders.isOne(value) ? UNCHANGED : value;
        } catch (Refusal e) {
            throw e.at(reader.name());
        }
    }
}
