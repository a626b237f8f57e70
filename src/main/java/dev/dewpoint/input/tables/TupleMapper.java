package dev.dewpoint.input.tables;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.TupleValues;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.intake.TupleAssembler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a tuple, with its fields in the order of the table's needed columns, into events. Serves one thread. */
public final class TupleMapper {
    private static final int[] NO_CLASSES = {};

    private final TableSpec table;
    private final List<String> classes;
    private final Map<String, ColumnReader> fields = new LinkedHashMap<>();
    private final TupleAssembler assembler;
    private final List<ColumnReader> idFields;
    private final int keyFields;
    private final @Nullable FeatureEncoder encoder;
    private final @Nullable Labeller labeller;
    private final @Nullable ColumnReader time;

    public TupleMapper(TableSpec table, Config config) {
        this.table = table;
        classes = config.schema().classes();
        table.neededColumns()
                .forEach(name -> fields.put(
                        name,
                        new ColumnReader(
                                name,
                                fields.size(),
                                table.column(name),
                                table.blanks().toArray(String[]::new))));
        assembler = new TupleAssembler(table, config);
        idFields = assembler.idColumns().stream()
                .map(column -> field(column.name()))
                .toList();
        keyFields = (int) table.key().stream().distinct().count();
        time = table.time() == null ? null : field(table.time());
        encoder = table.node() == null ? null : new FeatureEncoder(table.node(), this::field);
        labeller = table.label() == null ? null : new Labeller(table.label(), config.schema(), this::field);
    }

    public Collection<ColumnReader> fields() {
        return fields.values();
    }

    public ColumnReader field(String name) {
        return requireNonNull(fields.get(name));
    }

    /** Whether a later tuple with the same key could leave some of an earlier one's edges behind. */
    boolean needsLedger() {
        return table.edges().stream()
                .anyMatch(edge ->
                        !table.key().containsAll(edge.src()) || !table.key().containsAll(edge.dst()));
    }

    /** Null where a part of it is blank. */
    @Nullable
    public String keyOf(@Nullable Object[] tuple) {
        return assembler.keyOf(ids(tuple, keyFields));
    }

    public Event.TableTuple map(@Nullable Object[] tuple, Conventions conventions, Event.Origin origin) {
        List<List<String>> ids = ids(tuple, idFields.size());
        String id = assembler.keyOf(ids);
        if (id == null) {
            throw blankKey();
        }
        Event.Label label = labeller == null ? null : labeller.label(id, tuple);
        return assembler.assemble(id, values(ids, tuple, conventions, label, label), origin);
    }

    /** For a tuple of a topic, whose {@code unchanged} fields are blank. It refuses what {@link #map} would. */
    public TupleValues values(@Nullable Object[] tuple, Conventions conventions, BitSet unchanged) {
        List<List<String>> ids = ids(tuple, idFields.size());
        String id = assembler.keyOf(ids);
        int unchangedPart = unchanged.previousSetBit(keyFields - 1);
        if (id == null && unchangedPart < 0 && !isOnlyEnds()) {
            throw blankKey();
        }
        TableSpec.LabelRule rule = table.label();
        if (rule != null && rule.splitColumn() == null && unchangedPart >= 0 && keyFields > 1) {
            // The split follows from the whole id.
            throw TupleAssembler.lacksValue(idFields.get(unchangedPart).name());
        }
        String named = Objects.requireNonNullElse(id, "");
        Event.Label withClasses = labeller == null ? null : labeller.label(named, tuple);
        Event.Label withSplit = withClasses;
        // Either half of a label is kept without the other, which a later update may bring.
        if (rule != null && withClasses == null) {
            if (rule.splitColumn() != null) {
                withClasses = labelIf(named, tuple, rule.splitColumn(), List.of(Split.TRAIN.spelling()));
            }
            if (rule.splitColumn() == null || unchanged.get(field(rule.column()).position())) {
                withSplit = labelIf(named, tuple, rule.column(), classes);
            }
        }
        TupleValues values = values(ids, tuple, conventions, withClasses, withSplit);
        if (id != null) {
            assembler.assemble(id, values, Event.Origin.UNKNOWN);
        }
        return values;
    }

    /** Whether a blank in the key is just a missing end, which gives no edge. */
    public boolean isOnlyEnds() {
        return table.node() == null && table.label() == null && !needsLedger();
    }

    private TupleValues values(
            List<List<String>> ids,
            @Nullable Object[] tuple,
            Conventions conventions,
            Event.@Nullable Label withClasses,
            Event.@Nullable Label withSplit) {
        return new TupleValues(
                ids,
                encoder == null ? Packed.EMPTY : encoder.encode(tuple, conventions),
                withClasses == null ? NO_CLASSES : withClasses.classes(),
                withSplit == null ? null : withSplit.split(),
                time == null ? null : timeOf(time, tuple, conventions));
    }

    /** The label that the tuple would have with one of {@code texts} in {@code column}. */
    private Event.@Nullable Label labelIf(String id, @Nullable Object[] tuple, String column, List<String> texts) {
        @Nullable Object[] changed = tuple.clone();
        Event.Label label = null;
        // The first does, unless the table reads it as a blank.
        for (int at = 0; at < Math.min(texts.size(), table.blanks().size() + 1) && label == null; at++) {
            changed[field(column).position()] = texts.get(at);
            label = requireNonNull(labeller).label(id, changed);
        }
        return label;
    }

    private List<List<String>> ids(@Nullable Object[] tuple, int count) {
        List<List<String>> ids = new ArrayList<>(count);
        for (int at = 0; at < count; at++) {
            ColumnReader field = idFields.get(at);
            if (assembler.idColumns().get(at).listed()) {
                ids.add(field.items(tuple));
            } else {
                String text = tuple[field.position()] instanceof List
                        ? String.join(",", field.items(tuple))
                        : field.text(tuple);
                ids.add(text == null || text.isEmpty() ? List.of() : List.of(text));
            }
        }
        return ids;
    }

    private Refusal blankKey() {
        return new Refusal("the key " + String.join(", ", table.key()) + " is blank");
    }

    private static @Nullable Long timeOf(ColumnReader field, @Nullable Object[] tuple, Conventions conventions) {
        try {
            return field.time(tuple, conventions);
        } catch (Refusal e) {
            throw e.at(field.name());
        }
    }
}
