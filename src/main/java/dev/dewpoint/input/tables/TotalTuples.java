package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.CsvRecord;
import dev.dewpoint.base.text.Numbers;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a spreadsheet's line of totals, which has such a word and then only numbers, from a firm named Total. */
final class TotalTuples {
    private static final Pattern WORD =
            Pattern.compile("(?i)((.+ )?(sub-?)?tota(ls?|le|al)|sum(me)?|gesamt(summe|ergebnis)?) ?:?");

    /** Spares nearly every tuple the pattern. */
    private static final String LAST_LETTERS = "lsemtLSEMT:";

    private final List<CsvRecord> others;
    private final Map<Integer, Column> columns = new ConcurrentHashMap<>();

    /** Of the other tuples. {@code sum} is NaN for fewer than two numbers, as one alone is matched by chance. */
    private record Column(boolean numeric, boolean full, double sum) {}

    TotalTuples(List<CsvRecord> firstTuples) {
        others = firstTuples.stream().filter(tuple -> !mayBeOne(tuple)).toList();
    }

    boolean mayBeOne(CsvRecord tuple) {
        return wordIn(tuple) >= 0;
    }

    /** Refuses one that could be either. */
    boolean isOne(CsvRecord tuple) {
        int word = wordIn(tuple);
        if (word < 0 || others.isEmpty()) {
            return false;
        }
        if (column(word).numeric()
                || IntStream.range(word + 1, tuple.size()).anyMatch(column -> isSum(tuple, column))) {
            return true;
        }
        if (IntStream.range(0, others.get(0).size())
                .anyMatch(column ->
                        field(tuple, column).isEmpty() && column(column).full())) {
            throw new Refusal(Refusal.quote(field(tuple, word))
                    + " may start a row of totals; delete the row, or fill in its blank fields if it is data");
        }
        return false;
    }

    private boolean isSum(CsvRecord tuple, int column) {
        double total = number(field(tuple, column));
        return Math.abs(column(column).sum() - total) < 1e-9 * Math.abs(total);
    }

    private Column column(int position) {
        return columns.computeIfAbsent(position, unused -> {
            List<String> fields = others.stream()
                    .map(other -> field(other, position))
                    .filter(field -> !field.isEmpty())
                    .toList();
            DoubleSummaryStatistics terms = fields.stream()
                    .mapToDouble(TotalTuples::number)
                    .filter(term -> term != 0)
                    .summaryStatistics();
            return new Column(
                    fields.stream().allMatch(Numbers::isNumber),
                    fields.size() == others.size(),
                    terms.getCount() > 1 ? terms.getSum() : Double.NaN);
        });
    }

    /** The column of the word, or -1. */
    private static int wordIn(CsvRecord tuple) {
        int column = 0;
        while (column < tuple.size() - 1 && tuple.get(column).isBlank()) {
            column++;
        }
        String word = field(tuple, column);
        return !word.isEmpty()
                        && LAST_LETTERS.indexOf(word.charAt(word.length() - 1)) >= 0
                        && WORD.matcher(word).matches()
                        && tuple.fields().stream()
                                .skip(column + 1L)
                                .allMatch(field -> field.isBlank()
                                        || Numbers.isNumber(field)
                                        || ColumnReader.isNoNumber(field.strip()))
                ? column
                : -1;
    }

    private static double number(String text) {
        return Numbers.isNumber(text) ? Numbers.parse(text, Numbers.decimalShownBy(text) == ',' ? ',' : '.') : 0;
    }

    private static String field(CsvRecord tuple, int column) {
        return column < tuple.size() ? tuple.get(column).strip() : "";
    }
}
