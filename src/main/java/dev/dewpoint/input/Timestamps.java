package dev.dewpoint.input;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The spellings of an event's time. */
final class Timestamps {
    private static final Pattern MILLISECONDS = Pattern.compile("-?\\d{1,18}");

    /** ISO 8601: a date, then perhaps a time, then perhaps an offset. Databases write a space for the T. */
    private static final DateTimeFormatter ISO = new java.time.format.DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(java.time.format.ResolverStyle.STRICT);

    private Timestamps() {}

    static boolean isValid(String text) {
        try {
            return MILLISECONDS.matcher(text).matches() || ISO.parse(text) != null;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
