package dev.dewpoint.table;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.RowValues;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.intake.RowAssembler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a row, with its cells in the order of the table's needed columns, into events. Serves one thread. */
final class RowMapper {
    private static final int[] NO_CLASSES = {};

    private final TableSpec table;
    private final List<String> classes;
    private final Map<String, ColumnReader> cells = new LinkedHashMap<>();
    private final RowAssembler assembler;
    private final List<ColumnReader> idCells;
    private final int keyCells;
    private final @Nullable FeatureEncoder encoder;
    private final @Nullable Labeller labeller;
    private final @Nullable ColumnReader time;

    RowMapper(TableSpec table, Config config) {
        this.table = table;
        classes = config.schema().classes();
        table.neededColumns()
                .forEach(name -> cells.put(
                        name,
                        new ColumnReader(
                                name,
                                cells.size(),
                                table.column(name),
                                table.blanks().toArray(String[]::new))));
        assembler = new RowAssembler(table, config);
        idCells = assembler.idColumns().stream()
                .map(column -> cell(column.name()))
                .toList();
        keyCells = (int) table.key().stream().distinct().count();
        time = table.time() == null ? null : cell(table.time());
        encoder = table.node() == null ? null : new FeatureEncoder(table.node(), this::cell);
        labeller = table.label() == null ? null : new Labeller(table.label(), config.schema(), this::cell);
    }

    Collection<ColumnReader> cells() {
        return cells.values();
    }

    ColumnReader cell(String name) {
        return requireNonNull(cells.get(name));
    }

    /** Whether a later row with the same key could leave some of an earlier one's edges behind. */
    boolean needsLedger() {
        return table.edges().stream()
                .anyMatch(edge ->
                        !table.key().containsAll(edge.src()) || !table.key().containsAll(edge.dst()));
    }

    /** Null where a part of it is blank. */
    @Nullable
    String keyOf(@Nullable Object[] row) {
        return assembler.keyOf(ids(row, keyCells));
    }

    Event.TableRow map(@Nullable Object[] row, Conventions conventions, Event.Origin origin) {
        List<List<String>> ids = ids(row, idCells.size());
        String id = assembler.keyOf(ids);
        if (id == null) {
            throw blankKey();
        }
        Event.Label label = labeller == null ? null : labeller.label(id, row);
        return assembler.assemble(id, values(ids, row, conventions, label, label), origin);
    }

    /** For a row of a topic, whose {@code unchanged} cells are blank. It refuses what {@link #map} would. */
    RowValues values(@Nullable Object[] row, Conventions conventions, BitSet unchanged) {
        List<List<String>> ids = ids(row, idCells.size());
        String id = assembler.keyOf(ids);
        int unchangedPart = unchanged.previousSetBit(keyCells - 1);
        if (id == null && unchangedPart < 0 && !isOnlyEnds()) {
            throw blankKey();
        }
        TableSpec.LabelRule rule = table.label();
        if (rule != null && rule.splitColumn() == null && unchangedPart >= 0 && keyCells > 1) {
            // The split follows from the whole id.
            throw RowAssembler.lacksValue(idCells.get(unchangedPart).name());
        }
        String named = Objects.requireNonNullElse(id, "");
        Event.Label withClasses = labeller == null ? null : labeller.label(named, row);
        Event.Label withSplit = withClasses;
        // Either half of a label is kept without the other, which a later update may bring.
        if (rule != null && withClasses == null) {
            if (rule.splitColumn() != null) {
                withClasses = labelIf(named, row, rule.splitColumn(), List.of(Split.TRAIN.spelling()));
            }
            if (rule.splitColumn() == null || unchanged.get(cell(rule.column()).position())) {
                withSplit = labelIf(named, row, rule.column(), classes);
            }
        }
        RowValues values = values(ids, row, conventions, withClasses, withSplit);
        if (id != null) {
            assembler.assemble(id, values, Event.Origin.UNKNOWN);
        }
        return values;
    }

    /** Whether a blank in the key is just a missing end, which gives no edge. */
    boolean isOnlyEnds() {
        return table.node() == null && table.label() == null && !needsLedger();
    }

    private RowValues values(
            List<List<String>> ids,
            @Nullable Object[] row,
            Conventions conventions,
            Event.@Nullable Label withClasses,
            Event.@Nullable Label withSplit) {
        return new RowValues(
                ids,
                encoder == null ? Packed.EMPTY : encoder.encode(row, conventions),
                withClasses == null ? NO_CLASSES : withClasses.classes(),
                withSplit == null ? null : withSplit.split(),
                time == null ? null : timeOf(time, row, conventions));
    }

    /** The label that the row would have with one of {@code texts} in {@code column}. */
    private Event.@Nullable Label labelIf(String id, @Nullable Object[] row, String column, List<String> texts) {
        @Nullable Object[] changed = row.clone();
        Event.Label label = null;
        // The first does, unless the table reads it as a blank.
        for (int at = 0; at < Math.min(texts.size(), table.blanks().size() + 1) && label == null; at++) {
            changed[cell(column).position()] = texts.get(at);
            label = requireNonNull(labeller).label(id, changed);
        }
        return label;
    }

    private List<List<String>> ids(@Nullable Object[] row, int count) {
        List<List<String>> ids = new ArrayList<>(count);
        for (int at = 0; at < count; at++) {
            ColumnReader cell = idCells.get(at);
            if (assembler.idColumns().get(at).listed()) {
                ids.add(cell.items(row));
            } else {
                String text = row[cell.position()] instanceof List ? String.join(",", cell.items(row)) : cell.text(row);
                ids.add(text == null || text.isEmpty() ? List.of() : List.of(text));
            }
        }
        return ids;
    }

    private Refusal blankKey() {
        return new Refusal("the key " + String.join(", ", table.key()) + " is blank");
    }

    private static @Nullable Long timeOf(ColumnReader cell, @Nullable Object[] row, Conventions conventions) {
        try {
            return cell.time(row, conventions);
        } catch (Refusal e) {
            throw e.at(cell.name());
        }
    }
}
