package dev.dewpoint.base.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Between tabs or bars, spreadsheets, pandas and R quote fields, while to databases and scripts a quote is text like any
 * other.
 */
final class Quoting {
    private static final Pattern OPENED = Pattern.compile("\"(?:[^\"]++|\"\")*+");

    private Quoting() {}

    /** By the first field that leaves no doubt. */
    static boolean isUsedIn(Reader text, char separator) throws IOException {
        if (separator != '\t' && separator != '|') {
            return true;
        }
        Pattern between = Pattern.compile("[" + separator + "] *");
        BufferedReader lines = new BufferedReader(text);
        String previous = null;
        for (String line = nextFilled(lines); line != null; previous = line, line = nextFilled(lines)) {
            for (String field : line.indexOf('"') < 0 ? new String[0] : between.split(line, -1)) {
                if (!field.startsWith("\"")) {
                    continue;
                }
                if (OPENED.matcher(field).matches()) {
                    // If the field went on past a separator or a line break, its lines would be unlike the others.
                    String next = nextFilled(lines);
                    return previous == null
                            || count(separator, line) != count(separator, previous)
                            || (next != null && count(separator, next) != count(separator, previous));
                }
                String trimmed = field.stripTrailing();
                if (!trimmed.endsWith("\"")
                        || !OPENED.matcher(trimmed)
                                .region(0, trimmed.length() - 1)
                                .matches()) {
                    return false;
                }
                if (previous == null || trimmed.indexOf('"', 1) < trimmed.length() - 1) {
                    return true;
                }
            }
        }
        return true;
    }

    private static @Nullable String nextFilled(BufferedReader lines) throws IOException {
        String line = lines.readLine();
        while (line != null && line.isEmpty()) {
            line = lines.readLine();
        }
        return line;
    }

    private static long count(char separator, String line) {
        return line.chars().filter(next -> next == separator).count();
    }
}
