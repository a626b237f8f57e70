package dev.dewpoint.input.tables;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.text.SplitNames;
import dev.dewpoint.config.TableSpec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a tuple its label and its split. */
final class Labeller {
    private final TableSpec.LabelRule rule;
    private final boolean multilabel;
    private final ColumnReader field;
    private final @Nullable ColumnReader splitField;
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> ofAnyCase = new HashMap<>();
    private final int others;

    /** What stands for a null of JSON or of a database, if the mapping gives that a class. */
    private final List<String> ofNull;

    Labeller(TableSpec.LabelRule rule, Schema schema, Function<String, ColumnReader> fieldOf) {
        this.rule = rule;
        multilabel = schema.multilabel();
        ColumnReader given = fieldOf.apply(rule.column());
        // A text that is given a class is no blank in this column.
        field = new ColumnReader(
                given.name(),
                given.position(),
                given.column(),
                Arrays.stream(given.blanks())
                        .filter(blank -> !rule.values().containsKey(blank)
                                && !schema.classes().contains(blank))
                        .toArray(String[]::new));
        splitField = rule.splitColumn() == null ? null : fieldOf.apply(rule.splitColumn());
        schema.classes().forEach(name -> exact.put(name, exact.size()));
        others = exact.getOrDefault(rule.others(), -1);
        rule.values().forEach((value, name) -> exact.put(value, schema.classes().indexOf(name)));
        ofNull = Stream.concat(Stream.of(""), TableSpec.USUAL_BLANKS.stream())
                .filter(rule.values()::containsKey)
                .limit(1)
                .toList();
        // Fields are trimmed, and 3.0 is read as 3.
        ColumnReader plain = new ColumnReader(given.name(), 0, TableSpec.Column.PLAIN, new String[0]);
        new TreeMap<>(exact)
                .forEach((name, index) ->
                        exact.putIfAbsent(Objects.requireNonNullElse(plain.text(new Object[] {name}), ""), index));
        // Where two classes differ only in case, another spelling could be either.
        exact.forEach((name, index) ->
                ofAnyCase.merge(name.toLowerCase(Locale.ROOT), index, (one, other) -> one.equals(other) ? one : -1));
        // PostgreSQL's t in a file is true on the table's topic.
        Map.of("t", "true", "f", "false", "true", "t", "false", "f")
                .forEach((one, other) -> Optional.ofNullable(ofAnyCase.get(one))
                        .ifPresent(index -> ofAnyCase.putIfAbsent(other, index)));
    }

    /** Null where the node is unlabelled. With single labels, the first item of a list decides. */
    Event.@Nullable Label label(String id, @Nullable Object[] tuple) {
        List<String> items = tuple[field.position()] == null ? ofNull : field.items(tuple);
        items = items.isEmpty() && rule.values().containsKey("") ? List.of("") : items;
        int[] classes = multilabel
                ? items.stream()
                        .mapToInt(this::classOf)
                        .filter(index -> index >= 0)
                        .sorted()
                        .distinct()
                        .toArray()
                : first(items);
        Split split =
                classes.length == 0 ? null : splitField == null ? hashed(id) : SplitNames.parse(splitField.text(tuple));
        return split == null ? null : new Event.Label(id, classes, split, false);
    }

    private int[] first(List<String> items) {
        int index = items.isEmpty() ? -1 : classOf(items.get(0));
        return index < 0 ? new int[0] : new int[] {index};
    }

    private int classOf(String value) {
        Integer index = exact.get(value);
        return index != null ? index : ofAnyCase.getOrDefault(value.toLowerCase(Locale.ROOT), others);
    }

    /** By the id alone, so that a node stays in its split however the table changes. */
    private Split hashed(String id) {
        double spot = rule.shares().get(0) >= 1 ? 0 : (double) (IdentityCode.tag(id) >>> 11) * 0x1p-53;
        return spot < rule.shares().get(0)
                ? Split.TRAIN
                : spot < 1 - rule.shares().get(2) ? Split.VAL : Split.TEST;
    }
}
