package dev.dewpoint.table;

import dev.dewpoint.base.graph.Omissions;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.TableSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the cells that a mapping needs from a row of a topic. A placeholder gives a blank cell. Serves one thread. */
final class ChangeCells {
    private static final Object UNCHANGED = new Object();

    private final TableSpec table;
    private final RowMapper mapper;
    private final Set<String> vectors;

    ChangeCells(TableSpec table, RowMapper mapper) {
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
    Object[] read(Struct row, @Nullable Struct before, Omissions omissions) {
        @Nullable Object[] cells = new Object[mapper.cells().size()];
        for (ColumnReader cell : mapper.cells()) {
            Struct field = row.column(cell.name());
            if (field == null && !cell.column().optional()) {
                throw new Refusal("the row lacks the column " + Refusal.quote(cell.name())
                        + "; if that is in order, give it optional: true under columns");
            }
            Object value = field == null ? null : decode(field, cell);
            int at = cell.position();
            cells[at] = value == UNCHANGED ? null : value;
            omissions.marked().set(at, value == UNCHANGED);
            // Where the old row comes whole, so does the new one.
            omissions.nulls().set(at, field != null && value == null && before != null && !hasValue(before, cell));
            if (field != null && value instanceof List<?> items) {
                omissions
                        .large()
                        .set(
                                at,
                                Placeholders.mayTurnNull(
                                        items, field.schema(), vectors.contains(cell.name()), row.size()));
            }
        }
        return cells;
    }

    /** The mapping's key, or null where {@code row} lacks a part of it. */
    @Nullable
    String keyIn(Struct row) {
        @Nullable Object[] cells = new Object[mapper.cells().size()];
        for (String name : table.key()) {
            Struct field = row.column(name);
            Object value = field == null ? null : decode(field, mapper.cell(name));
            cells[mapper.cell(name).position()] = value == UNCHANGED ? null : value;
        }
        return mapper.keyOf(cells);
    }

    private static boolean hasValue(Struct row, ColumnReader cell) {
        Struct field = row.column(cell.name());
        return field != null && !field.value().isAbsent();
    }

    private static @Nullable Object decode(Struct field, ColumnReader cell) {
        if (Placeholders.isOne(field.value().value())) {
            return UNCHANGED;
        }
        try {
            Object value = ConnectTypes.decode(field.value().value(), field.schema(), cell);
            // An array of decimals shows only now.
            return Placeholders.isOne(value) ? UNCHANGED : value;
        } catch (Refusal e) {
            throw e.at(cell.name());
        }
    }
}
