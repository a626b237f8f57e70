package dev.dewpoint.input.tables;

import dev.dewpoint.base.text.Dates;
import dev.dewpoint.base.text.Numbers;
import dev.dewpoint.config.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a sample shows of one column, for guessing a mapping. */
final class ColumnProfile {
    private static final double MOST = 0.95;

    final String name;

    /** The values that are not blank. */
    final List<String> values = new ArrayList<>();

    final Conventions conventions;

    /** What parts the items of a list; empty where it holds none, or holds them as JSON. */
    final String split;

    final boolean isList;

    /** How often each item occurs, the commonest first. */
    final Map<String, Long> items;

    private final int tuples;

    ColumnProfile(Sample sample, int column) {
        name = sample.columns().get(column).strip();
        tuples = sample.tuples().size();
        String[] blanks = TableSpec.USUAL_BLANKS.toArray(String[]::new);
        ColumnReader plain = new ColumnReader(name, 0, TableSpec.Column.PLAIN, blanks);
        List<@Nullable Object[]> fields = sample.fields(column).stream()
                .filter(ColumnProfile::isFlat)
                .map(field -> new Object[] {field})
                .toList();
        fields.stream()
                .map(plain::items)
                .filter(list -> !list.isEmpty())
                .forEach(list -> values.add(String.join(",", list)));
        conventions = Conventions.shownBy(values, values, sample.separator());
        boolean json = fields.stream().anyMatch(field -> field[0] instanceof List);
        split = json || isNumeric() || isDate() || vectorWidth() > 0
                ? ""
                : Stream.of("|", ";", ",").filter(this::partsAList).findFirst().orElse("");
        isList = json || !split.isEmpty();
        ColumnReader listed = new ColumnReader(name, 0, new TableSpec.Column(split, "", "", -1, "", false), blanks);
        items = fields.stream()
                .flatMap(field -> listed.items(field).stream())
                .collect(Collectors.groupingBy(item -> item, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum, LinkedHashMap::new));
    }

    boolean isUnique() {
        return !isList && values.size() == tuples && items.size() == tuples;
    }

    /** Such as id, user_id and userId, but not paid. */
    boolean isNamedAsId() {
        return name.matches("(?i:(.*[^a-z])?(id|key|uuid))|.*[a-z](Id|ID)");
    }

    boolean isNumeric() {
        return !values.isEmpty()
                && values.stream().allMatch(text -> Numbers.isNumber(text) || ColumnReader.isNoNumber(text));
    }

    boolean isDate() {
        return !values.isEmpty() && values.stream().allMatch(Dates::isDate);
    }

    /** How many numbers each field lists; 0 unless all list as many. */
    int vectorWidth() {
        List<List<String>> lists = values.stream()
                .map(text -> List.of(text.replaceAll("[\\[\\]{} ]", "").split(",", -1)))
                .toList();
        boolean alike = !isNumeric()
                && !lists.isEmpty()
                && lists.stream()
                        .allMatch(list -> list.size() == lists.get(0).size()
                                && list.stream().allMatch(Numbers::isNumber));
        return alike && lists.get(0).size() > 1 && !isNamedAsId() ? lists.get(0).size() : 0;
    }

    double wordsPerValue() {
        return values.stream()
                .mapToInt(text -> text.split("\\s+", -1).length)
                .average()
                .orElse(0);
    }

    /** The share of its items that are among those of {@code key}. */
    double shareIn(ColumnProfile key) {
        return (double) items.keySet().stream().filter(key.items::containsKey).count() / Math.max(1, items.size());
    }

    /** Items are short and recur, unlike the clauses of a sentence. */
    private boolean partsAList(String separator) {
        List<String> parts = values.stream()
                .flatMap(text -> Arrays.stream(text.split(Pattern.quote(separator), -1)))
                .map(String::strip)
                .toList();
        return parts.size() > 1.03 * values.size()
                && parts.stream()
                                .filter(part -> part.split("\\s+", -1).length <= 4)
                                .count()
                        >= MOST * parts.size()
                && Set.copyOf(parts).size() < 0.9 * parts.size();
    }

    private static boolean isFlat(@Nullable Object field) {
        return !(field instanceof Map)
                && !(field instanceof List<?> list
                        && list.stream().anyMatch(item -> item instanceof Map || item instanceof List));
    }
}
