package dev.dewpoint.table;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.text.CsvFile;
import dev.dewpoint.text.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The start of a table's file: its columns, and some rows.
 *
 * @param separator 0 for JSON Lines
 * @param headerLine the line on which the header starts
 */
record Sample(Path path, char separator, long headerLine, List<String> columns, List<List<@Nullable Object>> rows) {
    private static final char[] SEPARATORS = {',', ';', '\t', '|'};

    /** How far down a header may stand. */
    private static final int FIRST_RECORDS = 50;

    /** The header is the record with the most of the {@code wanted} names or, if none is wanted, the first full one. */
    static Sample of(Path path, int chars, Collection<String> wanted) {
        String text = TextFile.start(path, chars);
        if (text.isBlank()) {
            throw new Refusal("is empty").at(path);
        }
        if (text.stripLeading().startsWith("{")) {
            return ofJson(path, text);
        }
        record Candidate(char separator, CsvRecord header, long merit) {}
        Candidate best = null;
        for (char separator : SEPARATORS) {
            List<CsvRecord> first = CsvFile.recordsOf(text, separator, FIRST_RECORDS);
            for (CsvRecord record : first) {
                long merit = wanted.isEmpty()
                        ? fullness(record, first)
                        : wanted.stream()
                                .filter(name -> ColumnNames.has(name, record.getFields()))
                                .count();
                best = best == null || merit > best.merit() ? new Candidate(separator, record, merit) : best;
            }
        }
        if (best == null) {
            throw new Refusal("is not valid CSV: a quote in its first line is out of place").at(path);
        }
        long headerLine = best.header().getStartingLineNumber();
        return new Sample(
                path,
                best.separator(),
                headerLine,
                best.header().getFields(),
                CsvFile.recordsOf(text, best.separator(), Integer.MAX_VALUE).stream()
                        .filter(record -> record.getStartingLineNumber() > headerLine && !isBlank(record.getFields()))
                        .<List<@Nullable Object>>map(record -> Collections.unmodifiableList(record.getFields()))
                        .toList());
    }

    static boolean isBlank(List<String> cells) {
        for (String cell : cells) {
            if (!cell.isBlank()) {
                return false;
            }
        }
        return true;
    }

    boolean isJson() {
        return separator == 0;
    }

    /** The cells of a column, with null for one that a short row lacks. */
    List<@Nullable Object> cells(int column) {
        return rows.stream()
                .<@Nullable Object>map(row -> column >= 0 && column < row.size() ? row.get(column) : null)
                .toList();
    }

    List<String> texts(int column) {
        return cells(column).stream()
                .filter(String.class::isInstance)
                .map(cell -> requireNonNull(cell).toString().strip())
                .toList();
    }

    /** A header has few blanks, and as many cells as the records around it. */
    private static long fullness(CsvRecord record, List<CsvRecord> all) {
        long alike = all.stream()
                .filter(other -> other.getFieldCount() == record.getFieldCount())
                .count();
        long named = record.getFields().stream().filter(cell -> !cell.isBlank()).count();
        return 2 * named > record.getFieldCount() ? alike * record.getFieldCount() : 0;
    }

    private static Sample ofJson(Path path, String text) {
        List<Map<?, ?>> objects = new ArrayList<>();
        for (String line : text.lines().filter(line -> !line.isBlank()).toList()) {
            try {
                if (Tree.parseJson(line).value() instanceof Map<?, ?> object) {
                    objects.add(object);
                }
            } catch (Refusal e) {
                // Reading the whole file will name the line.
            }
        }
        List<String> columns = objects.stream()
                .flatMap(object -> object.keySet().stream())
                .map(Object::toString)
                .distinct()
                .toList();
        return new Sample(
                path,
                (char) 0,
                0,
                columns,
                objects.stream()
                        .map(object -> columns.stream()
                                .<@Nullable Object>map(object::get)
                                .toList())
                        .toList());
    }
}
