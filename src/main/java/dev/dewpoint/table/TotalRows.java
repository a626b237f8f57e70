package dev.dewpoint.table;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.CsvRow;
import dev.dewpoint.base.text.Numbers;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a spreadsheet's row of totals, which has such a word and then only numbers, from a firm named Total. */
final class TotalRows {
    private static final Pattern WORD =
            Pattern.compile("(?i)((.+ )?(sub-?)?tota(ls?|le|al)|sum(me)?|gesamt(summe|ergebnis)?) ?:?");

    /** Spares nearly every row the pattern. */
    private static final String LAST_LETTERS = "lsemtLSEMT:";

    private final List<CsvRow> others;
    private final Map<Integer, Column> columns = new ConcurrentHashMap<>();

    /** Of the other rows. {@code sum} is NaN for fewer than two numbers, as one alone is matched by chance. */
    private record Column(boolean numeric, boolean full, double sum) {}

    TotalRows(List<CsvRow> firstRows) {
        others = firstRows.stream().filter(row -> !mayBeOne(row)).toList();
    }

    boolean mayBeOne(CsvRow row) {
        return wordIn(row) >= 0;
    }

    /** Refuses one that could be either. */
    boolean isOne(CsvRow row) {
        int word = wordIn(row);
        if (word < 0 || others.isEmpty()) {
            return false;
        }
        if (column(word).numeric() || IntStream.range(word + 1, row.size()).anyMatch(column -> isSum(row, column))) {
            return true;
        }
        if (IntStream.range(0, others.get(0).size())
                .anyMatch(
                        column -> cell(row, column).isEmpty() && column(column).full())) {
            throw new Refusal(Refusal.quote(cell(row, word))
                    + " may start a row of totals; delete the row, or fill in its blank cells if it is data");
        }
        return false;
    }

    private boolean isSum(CsvRow row, int column) {
        double total = number(cell(row, column));
        return Math.abs(column(column).sum() - total) < 1e-9 * Math.abs(total);
    }

    private Column column(int position) {
        return columns.computeIfAbsent(position, unused -> {
            List<String> cells = others.stream()
                    .map(other -> cell(other, position))
                    .filter(cell -> !cell.isEmpty())
                    .toList();
            DoubleSummaryStatistics terms = cells.stream()
                    .mapToDouble(TotalRows::number)
                    .filter(term -> term != 0)
                    .summaryStatistics();
            return new Column(
                    cells.stream().allMatch(Numbers::isNumber),
                    cells.size() == others.size(),
                    terms.getCount() > 1 ? terms.getSum() : Double.NaN);
        });
    }

    /** The column of the word, or -1. */
    private static int wordIn(CsvRow row) {
        int column = 0;
        while (column < row.size() - 1 && row.get(column).isBlank()) {
            column++;
        }
        String word = cell(row, column);
        return !word.isEmpty()
                        && LAST_LETTERS.indexOf(word.charAt(word.length() - 1)) >= 0
                        && WORD.matcher(word).matches()
                        && row.cells().stream()
                                .skip(column + 1L)
                                .allMatch(cell -> cell.isBlank()
                                        || Numbers.isNumber(cell)
                                        || ColumnReader.isNoNumber(cell.strip()))
                ? column
                : -1;
    }

    private static double number(String text) {
        return Numbers.isNumber(text) ? Numbers.parse(text, Numbers.decimalShownBy(text) == ',' ? ',' : '.') : 0;
    }

    private static String cell(CsvRow row, int column) {
        return column < row.size() ? row.get(column).strip() : "";
    }
}
