package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.CsvFile;
import dev.dewpoint.base.text.CsvRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How a CSV file is laid out: its separator, its columns, and which of its records are tuples of the table. */
final class CsvLayout {
    private static final String SEPARATORS = ",;\t|";

    /** How far down a header may stand. */
    private static final int FIRST_RECORDS = 50;

    /** What psql and pg_dump put around tuples. */
    private static final Pattern FRAME = Pattern.compile("\\(\\d+ rows?\\)|-{3,}(\\+-+)++|\\\\\\.");

    private static final Pattern COPY_NULL = Pattern.compile("(?m)(^|\t)\\\\N(\t|$)");
    private static final Pattern COPY_ESCAPE = Pattern.compile("\\\\[N\\\\btnvfr.]");

    private final char separator;
    private final long headerLine;
    private final List<String> header;
    private final List<String> columns;
    private final boolean quotesText;
    private final boolean escapes;
    private final TotalTuples totals;
    private final List<CsvRecord> firstTuples;

    private CsvLayout(String text, char separator, CsvRecord top, List<String> given) {
        this.separator = separator;
        List<CsvRecord> records = CsvFile.recordsOf(text, separator, Integer.MAX_VALUE);
        headerLine = given.isEmpty() || isHeader(top, given) ? top.line() : top.line() - 1;
        header = headerLine == top.line() ? top.fields() : given;
        List<CsvRecord> tuples = records.stream().filter(this::isBelowHeader).toList();
        quotesText = headerLine == top.line() && top.quoted().cardinality() == top.size();
        escapes = separator == '\t'
                && !quotesText
                && (!given.isEmpty() || COPY_NULL.matcher(text).find())
                && !COPY_ESCAPE.matcher(text).replaceAll("").contains("\\");
        columns = given.isEmpty() ? aligned(tuples) : given;
        totals = new TotalTuples(tuples);
        firstTuples = tuples.stream().filter(tuple -> !totals.mayBeOne(tuple)).toList();
    }

    /**
     * The header is the record with the most of the {@code wanted} names or, if none is wanted, the first full one.
     * With {@code given} names, the table starts at the first record that is no comment.
     */
    static CsvLayout of(String text, Collection<String> wanted, List<String> given) {
        record Candidate(char separator, CsvRecord top, long merit) {}
        Candidate best = null;
        // Spaces are too common in text to be taken for the separator without names to go by.
        for (char separator : (wanted.isEmpty() ? SEPARATORS : SEPARATORS + ' ').toCharArray()) {
            if (best != null && given.isEmpty() && !wanted.isEmpty() && best.merit() == wanted.size()) {
                break;
            }
            List<CsvRecord> first = CsvFile.recordsOf(text, separator, FIRST_RECORDS);
            ToLongFunction<CsvRecord> merit = !given.isEmpty()
                    ? tuple -> tuple.get(0).matches("#( .*)?")
                            ? -1
                            : first.stream()
                                    .filter(other -> other.size() == given.size())
                                    .count()
                    : wanted.isEmpty()
                            ? tuple -> fullness(tuple, first)
                            : tuple -> wanted.stream()
                                    .filter(name -> ColumnNames.has(name, tuple.fields()))
                                    .count();
            for (CsvRecord tuple : first) {
                long own = merit.applyAsLong(tuple);
                best = best == null || own > best.merit() ? new Candidate(separator, tuple, own) : best;
            }
        }
        if (best == null) {
            throw new Refusal("is not valid CSV: a quote in its first line is out of place");
        }
        return new CsvLayout(text, best.separator(), best.top(), given);
    }

    char separator() {
        return separator;
    }

    List<String> columns() {
        return columns;
    }

    List<CsvRecord> firstTuples() {
        return firstTuples;
    }

    /** Whether all text is in quotes, as R has it. */
    boolean quotesText() {
        return quotesText;
    }

    /** Whether it has the backslashes of PostgreSQL's text format. */
    boolean escapes() {
        return escapes;
    }

    /** Refuses a record that has too many fields, or too few. */
    boolean isTuple(CsvRecord record) {
        if (!isBelowHeader(record) || totals.isOne(record)) {
            return false;
        }
        int count = record.size();
        int expected = columns.size();
        if (count != expected
                && !isBlank(
                        count > expected
                                ? record.fields().subList(expected, count)
                                : columns.subList(count, expected))) {
            throw new Refusal("has " + count + " fields, and the header has " + expected);
        }
        return true;
    }

    /** Not a title, a blank line, or the header, which files that were joined repeat. */
    private boolean isBelowHeader(CsvRecord record) {
        String first = record.get(0);
        return record.line() > headerLine
                && !(first.isBlank() && isBlank(record.fields()))
                && !(record.size() == 1 && FRAME.matcher(first).matches())
                && !(first.endsWith(header.get(0))
                        && record.size() == header.size()
                        && first.replace("\uFEFF", "").equals(header.get(0))
                        && record.fields().subList(1, record.size()).equals(header.subList(1, record.size())));
    }

    /** NumPy starts a header with #, and R's write.table has no heading for its row.names. */
    private List<String> aligned(List<CsvRecord> tuples) {
        List<String> names = new ArrayList<>(header);
        if (separator == ' '
                && names.size() > 1
                && names.get(0).equals("#")
                && tuples.stream().allMatch(tuple -> tuple.size() < header.size())) {
            names.remove(0);
        } else if (!tuples.isEmpty()
                && tuples.stream().allMatch(tuple -> tuple.size() == header.size() + 1)
                && tuples.stream().anyMatch(tuple -> !tuple.get(header.size()).isBlank())
                && quotesText
                && tuples.stream().allMatch(tuple -> tuple.quoted().get(0))) {
            names.add(0, "");
        }
        return names;
    }

    private static boolean isHeader(CsvRecord record, List<String> given) {
        return record.size() == given.size()
                && 2
                                * given.stream()
                                        .filter(name -> ColumnNames.has(name, record.fields()))
                                        .count()
                        > given.size();
    }

    private static boolean isBlank(List<String> fields) {
        for (String field : fields) {
            if (!field.isBlank()) {
                return false;
            }
        }
        return true;
    }

    /** A header has as many fields as the records around it, and few blanks above the columns that they use. */
    private static long fullness(CsvRecord record, List<CsvRecord> all) {
        List<CsvRecord> alike =
                all.stream().filter(other -> other.size() == record.size()).toList();
        long used = IntStream.range(0, record.size())
                .filter(column ->
                        alike.stream().anyMatch(other -> !other.get(column).isBlank()))
                .count();
        long named = record.fields().stream().filter(field -> !field.isBlank()).count();
        return 2 * named > used ? (long) alike.size() * record.size() : 0;
    }
}
