package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Dates;
import dev.dewpoint.base.text.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells whether a file means no value by a word such as NA, which is also Namibia. */
final class MissingWords {
    private static final Set<String> CERTAIN = Set.of("#N/A", "<NA>", "NaN", "NaT");
    private static final Set<String> DOUBTFUL = Set.of("NA", "N/A", "n/a", "None", "null", "nan");
    private static final Pattern CODE = Pattern.compile("[A-Z]{2,5}");
    private static final Pattern WORD = Pattern.compile("[a-z]+");
    private static final long WORDS_PER_CHANCE = 500;

    private final Sample sample;
    private final Map<List<Object>, Meaning> known = new ConcurrentHashMap<>();

    enum Meaning {
        MISSING,
        TEXT,
        DOUBT
    }

    MissingWords(Sample sample) {
        this.sample = sample;
    }

    static boolean has(String word) {
        return word.length() <= 4 && (CERTAIN.contains(word) || DOUBTFUL.contains(word));
    }

    static Refusal doubt(String word) {
        return new Refusal(Refusal.quote(word) + " may be a missing value or a name; say which, by giving the table"
                + " blank: [" + word.replace("null", "\"null\"") + "] or blank: []");
    }

    /** Whether the lack of quotes alone says so. */
    boolean isMarkedMissing(String word) {
        return word.equals("NA") && sample.layout() != null && sample.layout().quotesText();
    }

    /** Of such a word without quotes. */
    Meaning meaning(String word, int column) {
        if (CERTAIN.contains(word) || isMarkedMissing(word)) {
            return Meaning.MISSING;
        }
        return known.computeIfAbsent(List.of(word, column), unused -> {
            List<String> values = values(column);
            boolean elsewhere = IntStream.range(0, sample.columns().size())
                    .anyMatch(other -> sample.texts(other).contains(word) && holdsNoWords(values(other)));
            if (word.equals("NA") && !values.isEmpty() && values.stream().allMatch(CODE.asMatchPredicate())) {
                return elsewhere ? Meaning.DOUBT : Meaning.TEXT;
            }
            if (!elsewhere && isVocabulary(values, word, column)) {
                return Meaning.TEXT;
            }
            return elsewhere || holdsNoWords(values) ? Meaning.MISSING : Meaning.DOUBT;
        });
    }

    /** Among thousands of words, null and nan are two more. */
    private boolean isVocabulary(List<String> values, String word, int column) {
        return WORD.matcher(word).matches()
                && values.stream().filter(WORD.asMatchPredicate()).distinct().count()
                        > WORDS_PER_CHANCE * Math.max(1, Collections.frequency(sample.texts(column), word));
    }

    private List<String> values(int column) {
        return sample.texts(column).stream()
                .filter(text -> !text.isEmpty() && !has(text))
                .toList();
    }

    private static boolean holdsNoWords(List<String> values) {
        return !values.isEmpty() && values.stream().allMatch(text -> Numbers.isNumber(text) || Dates.isDate(text));
    }
}
