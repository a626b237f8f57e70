package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Escapes;
import dev.dewpoint.base.text.ListText;
import dev.dewpoint.config.TableSpec;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Undoes what saving a table as a file has done to the fields of one column, and refuses those that it has damaged. */
final class SavedColumn {
    private static final Pattern SPREADSHEET_ERROR =
            Pattern.compile("#(REF!|VALUE!|DIV/0!|NAME\\?|NUM!|NULL!|SPILL!|ERROR!|#{4,})");
    private static final Pattern TEXT_FORMULA = Pattern.compile("=\"[^\"]*\"");
    private static final Pattern R_LIST = Pattern.compile("(?s)c\\([\"\\d].*, .*\\)");
    private static final Pattern R_RANGE = Pattern.compile("\\d+:\\d+");
    private static final Pattern DAY_AND_MONTH =
            Pattern.compile("\\d\\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)");

    private final String name;
    private final int position;
    private final TableSpec table;
    private final MissingWords missing;
    private final Set<String> classes;
    private final boolean isKey;
    private final boolean isId;

    /** Whether a word that is taken wrongly would invent a node or a label. */
    private final boolean isDecisive;

    private final boolean escapes;
    private final boolean holdsLists;
    private final boolean holdsDays;
    private final @Nullable SavedTimes times;

    /** {@code position} is its place in the file. */
    SavedColumn(String name, int position, TableSpec table, List<String> classes, Sample sample, MissingWords missing) {
        this.name = name;
        this.position = position;
        this.table = table;
        this.missing = missing;
        TableSpec.LabelRule label =
                table.label() != null && table.label().column().equals(name) ? table.label() : null;
        this.classes = label == null
                ? Set.of()
                : Set.copyOf(Stream.concat(classes.stream(), label.values().keySet().stream())
                        .toList());
        boolean isEnd = table.edges().stream()
                .anyMatch(edge -> edge.src().contains(name) || edge.dst().contains(name));
        isKey = table.key().contains(name) && (table.node() != null || table.label() != null || !isEnd);
        isId = isKey || isEnd;
        isDecisive = (isEnd && !isKey) || (label != null && !label.others().isEmpty());
        escapes = sample.layout() != null && sample.layout().escapes();
        boolean mayList = !isKey
                && (isEnd || label != null || feeds(TableSpec.Feature.Kind.CATEGORY))
                && table.column(name).split().isEmpty();
        List<String> texts = sample.texts(mayList || isId ? position : -1).stream()
                .filter(text -> !text.isEmpty() && !table.blanks().contains(text) && !MissingWords.has(text))
                .toList();
        holdsLists = mayList && texts.stream().noneMatch(this.classes::contains) && areLists(texts);
        holdsDays = isId && texts.stream().allMatch(DAY_AND_MONTH.asMatchPredicate());
        times = (name.equals(table.time()) || feeds(TableSpec.Feature.Kind.DATE))
                        && !isId
                        && !feeds(TableSpec.Feature.Kind.NUMBER)
                        && table.column(name).unit().isEmpty()
                ? new SavedTimes(sample.fields(position))
                : null;
    }

    /** {@code quoted} says that the file has marked it as text. */
    @Nullable
    Object restored(@Nullable Object field, boolean quoted) {
        try {
            if (isId && field instanceof Double number) {
                SavedIds.checkExact(number, number.toString());
            }
            Object value = field instanceof String text ? restored(text, quoted) : field;
            return times == null || value == null ? value : times.restored(value);
        } catch (Refusal e) {
            throw e.at(name);
        }
    }

    private Object restored(String field, boolean quoted) {
        String text = (escapes ? Escapes.undo(field) : field).strip();
        if (text.isEmpty() || (!holdsLists && isOrdinary(text)) || classes.contains(text)) {
            return text;
        }
        if (!quoted && MissingWords.has(text)) {
            return isMissing(text) ? "" : text;
        }
        if (text.charAt(0) == '=' && TEXT_FORMULA.matcher(text).matches()) {
            return text.substring(2, text.length() - 1);
        }
        if (text.charAt(0) == '#'
                && SPREADSHEET_ERROR.matcher(text).matches()
                && !table.blanks().contains(text)
                && !feeds(TableSpec.Feature.Kind.WORDS)) {
            throw new Refusal(Refusal.quote(text)
                    + " is a spreadsheet's error in place of the value; repair the field, or list it under blank");
        }
        if (holdsLists && R_RANGE.matcher(text).matches()) {
            throw new Refusal(Refusal.quote(text) + " is R's short form of a list; save the items with toString");
        }
        if (holdsLists) {
            return Objects.requireNonNullElse(ListText.printed(text, ","), text);
        }
        if (isId && !holdsDays && DAY_AND_MONTH.matcher(text).matches()) {
            throw new Refusal("the id " + Refusal.quote(text)
                    + " was turned into a date by a spreadsheet; export it again with this column as text");
        }
        return isId || !classes.isEmpty() ? SavedIds.restored(text) : text;
    }

    /** True of most fields, which are spared the patterns. */
    private static boolean isOrdinary(String text) {
        char first = text.charAt(0);
        int length = text.length();
        if (first >= '0' && first <= '9') {
            return length < 5 || (length <= 17 && text.charAt(length - 3) != '+' && text.charAt(length - 4) != '-');
        }
        return first != '=' && first != '#' && first != '-' && !MissingWords.has(text);
    }

    private boolean isMissing(String word) {
        if (table.listsBlanks()) {
            return missing.isMarkedMissing(word);
        }
        MissingWords.Meaning meaning = missing.meaning(word, position);
        if (meaning == MissingWords.Meaning.DOUBT && isDecisive) {
            throw MissingWords.doubt(word);
        }
        return meaning == MissingWords.Meaning.MISSING;
    }

    private boolean feeds(TableSpec.Feature.Kind kind) {
        return table.node() != null
                && table.node().features().stream()
                        .anyMatch(feature ->
                                feature.kind() == kind && feature.column().equals(name));
    }

    /** Brackets alone may be part of a name, as in [deleted], and so may a pair of numbers in parentheses. */
    private static boolean areLists(List<String> texts) {
        // R prints a list of one item as that item.
        return texts.stream().anyMatch(R_LIST.asMatchPredicate())
                || (texts.stream()
                                .allMatch(text ->
                                        !text.matches("(?s)\\([^'\")].*") && ListText.printed(text, ",") != null)
                        && texts.stream()
                                .anyMatch(text -> text.matches("(?s).['\"].*")
                                        || ListText.items(text, ",").size() != 1));
    }
}
