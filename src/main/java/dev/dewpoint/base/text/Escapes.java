package dev.dewpoint.base.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The backslashes that Python, JSON, R and PostgreSQL have in common. */
public final class Escapes {
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U000\\p{XDigit}{5}|[btnvfr\\\\'\"/])");

    private Escapes() {}

    /** Any other backslash stays. */
    public static String undo(String text) {
        return text.indexOf('\\') < 0
                ? text
                : ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(meaning(found.group(1))));
    }

    private static String meaning(String code) {
        int control = "btnvfr".indexOf(code);
        return code.length() > 1
                ? Character.toString(Integer.parseInt(code.substring(1), 16))
                : control < 0 ? code : Character.toString('\b' + control);
    }
}
