package dev.dewpoint.input.tables;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Guesses the mapping of a table, or of a folder of tables, from the start of each file. */
public final class TableGuesser {
    private static final int SAMPLE_CHARS = 8 << 20;
    private static final int MAX_CATEGORIES = 200;
    private static final int MAX_CLASSES = 50;
    private static final int COMMONEST_CLASSES = 10;
    private static final Pattern LABEL_NAME = Pattern.compile("(label|class|target|y|is[a-z]+|fraud|churn|category)s?");

    private final Draft draft = new Draft();
    private final List<Guess> tables = new ArrayList<>();
    private final Map<ColumnProfile, String> references = new HashMap<>();

    /** {@code key} is null where no column tells the tuples apart. */
    private record Guess(
            String name,
            Path file,
            List<ColumnProfile> columns,
            @Nullable ColumnProfile key) {}

    private TableGuesser() {}

    /** {@code label} is the column of the classes, if the user has named it. */
    public static Draft guess(Path path, @Nullable String label) throws IOException {
        TableGuesser guesser = new TableGuesser();
        for (Path file : Tables.filesIn(path)) {
            Sample sample = Sample.of(file, SAMPLE_CHARS, List.of());
            List<ColumnProfile> columns = IntStream.range(0, sample.columns().size())
                    .mapToObj(column -> new ColumnProfile(sample, column))
                    .filter(column -> !column.name.isEmpty() && !column.values.isEmpty())
                    .toList();
            if (columns.isEmpty()) {
                throw new Refusal("has no rows to guess from").at(file);
            }
            ColumnProfile key = Stream.concat(
                            columns.stream().filter(ColumnProfile::isNamedAsId),
                            columns.stream().limit(1))
                    .filter(ColumnProfile::isUnique)
                    .findFirst()
                    .orElse(null);
            guesser.tables.add(new Guess(Draft.identifier(Tables.stem(file)), file, columns, key));
        }
        guesser.findReferences();
        ColumnProfile classes = guesser.labelColumn(label);
        guesser.tables.forEach(table -> guesser.describe(table, classes));
        return guesser.draft;
    }

    private void findReferences() {
        for (Guess table : tables) {
            for (ColumnProfile column : table.columns()) {
                tables.stream()
                        .filter(other ->
                                other.key() != null && !column.equals(table.key()) && likeness(column, other) > 0)
                        .max(Comparator.comparingDouble(other -> likeness(column, other)))
                        .ifPresent(other -> references.put(column, other.name()));
            }
        }
    }

    /** By name first. Small numbers lie among any table's keys, so they count only in a column that is named as an id. */
    private static double likeness(ColumnProfile column, Guess other) {
        ColumnProfile key = requireNonNull(other.key());
        String name = ColumnNames.folded(column.name);
        String singular = ColumnNames.folded(other.name()).replaceFirst("(ies|s)$", "");
        double share = column.shareIn(key);
        if ((column.isNamedAsId() && name.contains(singular))
                || (name.equals(ColumnNames.folded(key.name)) && !name.equals("id"))) {
            return 2 + share;
        }
        boolean plausible = !column.isNumeric() || name.matches("(src|dst|source|from|to|parent).*");
        return plausible && share > 0.5 && column.items.size() > 1 ? share : 0;
    }

    private List<ColumnProfile> ends(Guess table) {
        return table.columns().stream()
                .filter(column ->
                        !column.equals(table.key()) && (references.containsKey(column) || column.isNamedAsId()))
                .toList();
    }

    /** A table of links has two ends or more, and nothing refers to it. */
    private boolean isLinks(Guess table) {
        return table.key() == null
                || (ends(table).size() >= 2
                        && tables.size() > 1
                        && !references.containsValue(table.name())
                        && table.columns().stream().noneMatch(TableGuesser::isNamedAsLabel));
    }

    private ColumnProfile labelColumn(@Nullable String wanted) {
        List<ColumnProfile> candidates = tables.stream()
                .filter(table -> wanted != null ? table.key() != null : !isLinks(table))
                .flatMap(table -> table.columns().stream().filter(column -> !column.equals(table.key())))
                .toList();
        if (wanted != null) {
            return candidates.stream()
                    .filter(column -> ColumnNames.has(wanted, List.of(column.name)))
                    .findFirst()
                    .orElseThrow(() ->
                            new ConfigRefusal("--label: no table with a key has the column " + Refusal.quote(wanted)));
        }
        return candidates.stream()
                .filter(column -> column.items.size() > 1
                        && column.items.size() <= MAX_CLASSES
                        && !references.containsKey(column)
                        && !column.isDate())
                .min(Comparator.<ColumnProfile, Boolean>comparing(column -> !isNamedAsLabel(column))
                        .thenComparing(column -> column.items.size()))
                .orElseThrow(() ->
                        new ConfigRefusal("found no column of classes in a table with a key; name one with --label"));
    }

    private static boolean isNamedAsLabel(ColumnProfile column) {
        return LABEL_NAME.matcher(ColumnNames.folded(column.name)).matches();
    }

    private void describe(Guess table, ColumnProfile classes) {
        boolean links = isLinks(table) && !table.columns().contains(classes);
        List<String> lines = new ArrayList<>(
                List.of("file: " + Draft.quoted(String.valueOf(table.file().getFileName()))));
        List<ColumnProfile> used = new ArrayList<>();
        if (table.key() != null) {
            lines.add("key: " + Draft.quoted(table.key().name)
                    + draft.because(table.key().name + " tells the rows of " + table.name() + " apart"));
        }
        table.columns().stream().filter(ColumnProfile::isDate).findFirst().ifPresent(time -> {
            lines.add("time: " + Draft.quoted(time.name) + draft.because(time.name + " is the event time"));
            used.add(time);
        });
        if (links) {
            describeLinks(table, lines, used);
        } else {
            describeNodes(table, classes, lines, used);
        }
        List<String> columns = used.stream()
                .distinct()
                .filter(column -> !column.split.isEmpty())
                .map(column -> "  " + Draft.quoted(column.name) + ": {split: " + Tree.toJson(column.split) + "}")
                .toList();
        lines.addAll(columns.isEmpty() ? List.of() : List.of("columns:"));
        lines.addAll(columns);
        draft.tables.add(Draft.quoted(table.name()) + ":");
        lines.forEach(line -> draft.tables.add("  " + line));
    }

    private void describeLinks(Guess table, List<String> lines, List<ColumnProfile> used) {
        List<ColumnProfile> ends = ends(table).size() >= 2
                ? ends(table)
                : table.columns().stream().limit(2).toList();
        if (ends.size() < 2) {
            throw new Refusal(
                            "has neither a column that tells its rows apart, nor two that could be the ends of an edge")
                    .at(table.file());
        }
        lines.add("edges:");
        for (ColumnProfile end : ends.subList(1, ends.size())) {
            String relation = relation(
                    ends.size() == 2 ? table.name() : table.name() + "_" + typeOf(end),
                    typeOf(ends.get(0)),
                    typeOf(end));
            lines.add("  - {relation: " + Draft.quoted(relation) + ", src: " + Draft.quoted(ends.get(0).name)
                    + ", dst: " + Draft.quoted(end.name) + "}"
                    + draft.because("each row of " + table.name() + " links " + ends.get(0).name + " to " + end.name));
        }
        used.addAll(ends);
    }

    private void describeNodes(Guess table, ColumnProfile classes, List<String> lines, List<ColumnProfile> used) {
        draft.nodes.put(table.name(), "{}");
        List<String> features = new ArrayList<>();
        List<String> edges = new ArrayList<>();
        for (ColumnProfile column : table.columns()) {
            if (column.equals(table.key()) || column.equals(classes) || column.isDate()) {
                continue;
            }
            used.add(column);
            boolean names = !column.isNumeric()
                    && column.items.size() > MAX_CATEGORIES
                    && column.items.size() < 0.7 * column.values.size()
                    && column.wordsPerValue() <= 4;
            if (references.containsKey(column)
                    || column.isNamedAsId()
                    || (column.vectorWidth() == 0 && (column.isList || names))) {
                String relation =
                        relation(table.name() + "_" + Draft.identifier(column.name), table.name(), typeOf(column));
                edges.add("  - {relation: " + Draft.quoted(relation) + ", dst: " + Draft.quoted(column.name) + "}"
                        + draft.because(column.name + " names nodes of the type " + typeOf(column)));
            } else {
                features.add("    - " + feature(column));
            }
        }
        lines.addAll(List.of(
                "node:",
                "  type: " + Draft.quoted(table.name()),
                features.isEmpty() ? "  features: []" : "  features:"));
        lines.addAll(features);
        lines.add(edges.isEmpty() ? "edges: []" : "edges:");
        lines.addAll(edges);
        if (table.columns().contains(classes)) {
            used.add(classes);
            boolean all = classes.items.size() <= MAX_CLASSES;
            draft.target.add("type: " + Draft.quoted(table.name()));
            draft.target.add("classes: "
                    + Draft.listed(classes.items.keySet().stream()
                            .limit(all ? MAX_CLASSES : COMMONEST_CLASSES)
                            .toList())
                    + draft.because("the classes are the " + (all ? "" : "commonest ") + "values of " + classes.name
                            + "; --label names another column"));
            lines.add("label: {column: " + Draft.quoted(classes.name) + ", split: {train: 0.8, val: 0.1, test: 0.1}}");
        }
    }

    private String feature(ColumnProfile column) {
        String name = Draft.quoted(column.name);
        if (column.vectorWidth() > 0) {
            return "{vector: " + name + ", width: " + column.vectorWidth() + "}"
                    + draft.because(column.name + " is a vector");
        }
        if (column.isNumeric()) {
            char decimal = column.conventions.decimal() == ',' ? ',' : '.';
            double[] numbers = column.values.stream()
                    .filter(text ->
                            Numbers.isNumber(text) && Numbers.decimalShownBy(text) != (decimal == ',' ? '.' : ','))
                    .mapToDouble(text -> Numbers.parse(text, decimal))
                    .toArray();
            double mean = Arrays.stream(numbers).average().orElse(0);
            double spread = Math.sqrt(Arrays.stream(numbers)
                    .map(number -> (number - mean) * (number - mean))
                    .average()
                    .orElse(0));
            return String.format(
                            Locale.ROOT, "{number: %s, minus: %.6g, over: %.3g}", name, mean, spread > 0 ? spread : 1)
                    + draft.because(column.name + " is a number");
        }
        if (column.items.size() <= MAX_CATEGORIES && column.wordsPerValue() <= 4) {
            // Four times as many places as values keeps most of them apart.
            return "{category: " + name + ", width: "
                    + Math.max(16, Math.min(256, Integer.highestOneBit(8 * column.items.size()))) + "}"
                    + draft.because(column.name + " is a category");
        }
        return "{words: " + name + ", width: " + (column.wordsPerValue() > 8 ? 512 : 128) + "}"
                + draft.because(column.name + " is text");
    }

    private String typeOf(ColumnProfile column) {
        String known = references.get(column);
        String type = known != null
                ? known
                : Draft.identifier(column.name.replaceFirst("(?<=.)([_ -]?(Id|ID)|[_ -]id)$", ""));
        if (known == null && tables.stream().noneMatch(table -> table.name().equals(type) && !isLinks(table))) {
            draft.nodes.putIfAbsent(type, "{implicit: true}");
        }
        return type;
    }

    private String relation(String wanted, String from, String to) {
        String name = wanted;
        while (draft.relations.containsKey(name)) {
            name += "_";
        }
        draft.relations.put(name, "{from: " + Draft.quoted(from) + ", to: " + Draft.quoted(to) + "}");
        return name;
    }
}
