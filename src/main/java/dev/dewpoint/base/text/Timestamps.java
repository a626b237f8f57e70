package dev.dewpoint.base.text;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of an event's time. */
public final class Timestamps {
    private static final Pattern MILLISECONDS = Pattern.compile("-?\\d{1,18}");

    /** ISO 8601: a date, then perhaps a time, then perhaps an offset. Databases write a space for the T. */
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Timestamps() {}

    /** Unix milliseconds, or null where it is no time. One without an offset is UTC. */
    public static @Nullable Long parse(String text) {
        try {
            if (MILLISECONDS.matcher(text).matches()) {
                return bounded(Double.parseDouble(text));
            }
            TemporalAccessor parts = ISO.parse(text);
            LocalTime time = Objects.requireNonNullElse(parts.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            ZoneOffset offset = Objects.requireNonNullElse(parts.query(TemporalQueries.offset()), ZoneOffset.UTC);
            return bounded(1e3 * (double) LocalDate.from(parts).toEpochSecond(time, offset)
                    + (double) time.get(ChronoField.MILLI_OF_SECOND));
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    /** Within a range that is exact as a double, and in which no sum or difference overflows. */
    public static long bounded(double millis) {
        return (long) Math.max(-0x1p53, Math.min(0x1p53, millis));
    }
}
