package dev.dewpoint.input.tables;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.CsvRecord;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.base.text.TextFile;
import dev.dewpoint.config.TableSpec;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The start of a table's file: its columns, and some tuples.
 *
 * @param layout null for JSON
 * @param spread whether it is JSON whose tuples are not one to a line
 */
record Sample(
        Path path,
        @Nullable CsvLayout layout,
        boolean spread,
        List<String> columns,
        List<List<@Nullable Object>> tuples) {

    /** Enough to find the header, and to see how numbers and dates are spelt. */
    private static final int USUAL_CHARS = 1 << 20;

    static Sample of(Path path, TableSpec table) {
        return of(path, USUAL_CHARS, table.neededColumns(), table.header());
    }

    static Sample of(Path path, int chars, Collection<String> wanted) {
        return of(path, chars, wanted, List.of());
    }

    /** {@code header} names the columns of a file that does not. */
    private static Sample of(Path path, int chars, Collection<String> wanted, List<String> header) {
        String text = TextFile.start(path, chars);
        if (text.length() == chars && chars < Lines.MAX_LINE_BYTES && text.startsWith("{") && text.indexOf('\n') < 0) {
            // It ends within the first tuple.
            return of(path, 4 * chars, wanted, header);
        }
        try {
            if (text.isBlank()) {
                throw new Refusal("is empty");
            }
            if (JsonTuples.start(text)
                    || (header.isEmpty() ? text.stripLeading().startsWith("{") : text.startsWith("{\""))) {
                return ofJson(path, text);
            }
            CsvLayout layout = CsvLayout.of(text, wanted, header);
            return new Sample(
                    path,
                    layout,
                    false,
                    layout.columns(),
                    layout.firstTuples().stream()
                            .map(CsvRecord::fields)
                            .<List<@Nullable Object>>map(Collections::unmodifiableList)
                            .toList());
        } catch (Refusal e) {
            throw e.at(path);
        }
    }

    /** 0 for JSON. */
    char separator() {
        return layout == null ? 0 : layout.separator();
    }

    /** The fields of a column, with null for one that a short tuple lacks. */
    List<@Nullable Object> fields(int column) {
        return tuples.stream()
                .<@Nullable Object>map(tuple -> column >= 0 && column < tuple.size() ? tuple.get(column) : null)
                .toList();
    }

    List<String> texts(int column) {
        return fields(column).stream()
                .filter(String.class::isInstance)
                .map(field -> requireNonNull(field).toString().strip())
                .toList();
    }

    private static Sample ofJson(Path path, String text) {
        List<Map<?, ?>> objects = new ArrayList<>();
        boolean spread = JsonTuples.start(text);
        for (String part : spread ? List.of(text) : text.lines().toList()) {
            try {
                JsonTuples.read(path, new StringReader(part), (tuple, line) -> objects.add(JsonTuples.object(tuple)));
            } catch (Refusal | IOException e) {
                // The sample ends here, or reading the whole file will name the line.
            }
        }
        if (objects.isEmpty()
                ? !text.strip().equals("[]") && (spread || !text.strip().contains("\n"))
                : objects.size() == 1 && isWholeTable(objects.get(0))) {
            throw new Refusal("is JSON, but has no rows as objects, in an array or one per line;"
                    + " pandas writes those with orient=\"records\"");
        }
        List<String> columns = objects.stream()
                .flatMap(object -> object.keySet().stream())
                .map(Object::toString)
                .distinct()
                .toList();
        return new Sample(
                path,
                null,
                spread,
                columns,
                objects.stream()
                        .map(object -> columns.stream()
                                .<@Nullable Object>map(object::get)
                                .toList())
                        .toList());
    }

    /** Such as an object of columns, or one with the tuples under a key. */
    private static boolean isWholeTable(Map<?, ?> object) {
        return object.values().stream().allMatch(value -> value instanceof Map || value instanceof List)
                && object.values().stream()
                        .anyMatch(value -> !(value instanceof List<?> list)
                                || list.stream().anyMatch(item -> item instanceof Map || item instanceof List));
    }
}
