package dev.dewpoint.base.text;

import dev.dewpoint.base.io.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A list in one field: items with a separator between them, or as Python, NumPy, JSON, R or PostgreSQL print one. */
public final class ListText {
    private static final Pattern EMPTY =
            Pattern.compile("\\(\\)|(set|c|list)\\(\\)|(character|numeric|integer|logical)\\(0\\)");
    private static final Pattern CALL = Pattern.compile("(?s)(?:array|tensor)\\((\\[.*])(?:,\\s*\\w+=[^\\]]*)?\\)");
    private static final Pattern IN_PARENTHESES =
            Pattern.compile("(?s)(?:c|list|(?=\\((?:['\"]|[-\\d.][-+\\d.e]*,|np\\.)))\\((.*)\\)");
    private static final Pattern BOUNDS = Pattern.compile("(?:\\[-?\\d+:-?\\d+]){1,6}=(?=\\{)");
    private static final Pattern NUMPY_SCALAR = Pattern.compile("np\\.\\w+\\(");
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|nan|-?inf|True|False|\\.\\.\\.");
    private static final Set<String> MISSING = Set.of("None", "nan", "NaN", "null", "NULL", "<NA>", "NaT");
    private static final String OPENING = "[{";
    private static final String CLOSING = "]}";

    private final String text;
    private final String separator;
    private final boolean fromR;
    private final List<String> items = new ArrayList<>();
    private int at;

    private ListText(String text, String separator, boolean fromR) {
        this.text = text;
        this.separator = text.contains(separator) ? separator : ",";
        this.fromR = fromR;
    }

    /** A missing item is empty. */
    public static List<String> items(String text, String separator) {
        List<String> items = printed(text, separator);
        if (items != null) {
            return items;
        }
        items = new ArrayList<>();
        for (int from = 0, to; from <= text.length(); from = to + separator.length()) {
            to = text.indexOf(separator, from);
            to = to < 0 ? text.length() : to;
            items.add(text.substring(from, to).strip());
        }
        return items;
    }

    /** Null unless a program has printed it as a list. Nested lists are flattened. */
    public static @Nullable List<String> printed(String text, String separator) {
        char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
        if (last == ')') {
            Matcher call = CALL.matcher(text);
            Matcher listed = IN_PARENTHESES.matcher(text);
            return EMPTY.matcher(text).matches()
                    ? List.of()
                    : call.matches()
                            ? printed(call.group(1), separator)
                            : listed.matches()
                                    ? new ListText("[" + listed.group(1) + "]", ",", !text.startsWith("(")).read()
                                    : null;
        }
        if (CLOSING.indexOf(last) < 0) {
            return null;
        }
        Matcher bounds = BOUNDS.matcher(text);
        String list = bounds.lookingAt() ? text.substring(bounds.end()) : text;
        return OPENING.indexOf(list.charAt(0)) == CLOSING.indexOf(last)
                ? new ListText(list, separator, false).read()
                : null;
    }

    private @Nullable List<String> read() {
        char opening = text.charAt(0);
        char closing = text.charAt(text.length() - 1);
        int depth = 0;
        boolean due = false;
        while (at < text.length() && (depth > 0 || at == 0)) {
            char next = text.charAt(at);
            if (next == opening || next == closing) {
                depth += next == opening ? 1 : -1;
                due = next == opening;
                at++;
            } else if (Character.isWhitespace(next)) {
                at++;
            } else if (next == ',' || text.startsWith(separator, at)) {
                items.addAll(due ? List.of("") : List.of());
                due = true;
                at += text.startsWith(separator, at) ? separator.length() : 1;
            } else {
                if (!readQuoted(closing)) {
                    readBare(opening, closing);
                }
                due = false;
            }
        }
        return at == text.length() && depth == 0 ? items : null;
    }

    /** False, with nothing read, unless the item is all in quotes. */
    private boolean readQuoted(char closing) {
        int from = afterNumpyName();
        char quote = text.charAt(from);
        if (quote != '"' && quote != '\'') {
            return false;
        }
        int to = from + 1;
        while (to < text.length() && text.charAt(to) != quote) {
            to += text.charAt(to) == '\\' ? 2 : 1;
        }
        int end = to + (from > at ? 2 : 1);
        if (end >= text.length()
                || !(text.charAt(end) == closing
                        || text.charAt(end) == ','
                        || Character.isWhitespace(text.charAt(end))
                        || text.startsWith(separator, end))) {
            return false;
        }
        items.add(Escapes.undo(text.substring(from + 1, to)));
        at = end;
        return true;
    }

    private void readBare(char opening, char closing) {
        int from = afterNumpyName();
        int to = from;
        for (int depth = 0; to < text.length() && (depth > 0 || !text.startsWith(separator, to)); to++) {
            depth += text.charAt(to) == opening ? 1 : text.charAt(to) == closing ? -1 : 0;
            if (depth < 0) {
                break;
            }
        }
        String item =
                text.substring(from, from > at ? Math.max(from, to - 1) : to).strip();
        at = to;
        // NumPy puts only spaces between items.
        String[] words = item.indexOf(' ') < 0 ? new String[] {item} : SPACES.split(item, -1);
        boolean spaced = words.length > 1
                && opening == '['
                && (item.startsWith("... '")
                        || (!text.contains(separator) && Arrays.stream(words).allMatch(NUMBER.asMatchPredicate())));
        for (String word : spaced ? words : new String[] {item}) {
            if (word.equals("...")) {
                throw new Refusal(Refusal.quote(text)
                        + " was cut short with ... when it was saved; save the whole list, as tolist() gives it");
            }
            items.add(MISSING.contains(word) || (fromR && word.equals("NA")) ? "" : word);
        }
    }

    /** NumPy 2 prints an item of a list as np.float32(0.5). */
    private int afterNumpyName() {
        if (!text.startsWith("np.", at)) {
            return at;
        }
        Matcher name = NUMPY_SCALAR.matcher(text).region(at, text.length());
        return name.lookingAt() ? name.end() : at;
    }
}
