package dev.dewpoint.base.text;

import dev.dewpoint.base.io.Refusal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as people and spreadsheets write them, with months in English. Without an offset they are UTC. */
public final class Dates {
    private static final Pattern SPELLING = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+)?"
                    + "([+-]\\d{4,9}|\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,4})"
                    + "(?:[t, ]+(?<hour>\\d{1,2})(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?|(?<=t\\d\\d))\\h?(?<half>[ap]m)?)?"
                    // After a date alone, -02 could be more of the date.
                    + " ?(?:z|utc|gmt)?(?<offset>(?:\\+|-(?=\\d\\d:)|(?<=:\\d\\d|[.,]\\d{1,9}|[ a-z])-)\\d\\d(?::?\\d\\d){0,2})?(?<bc> bc)?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern COMPACT = Pattern.compile(
            "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[T _-]?(\\d\\d)(?::?(\\d\\d)(?::?(\\d\\d)(?:\\.?(\\d{3})(?:(?<=\\.\\d{3})\\d{1,6})?)?)?)?)?(Z|[+-]\\d\\d:?\\d\\d)?");

    private static final String PLAIN_ISO = "0000-00-00 00:00:00";

    /** As in POSIX: 69 is 1969, and 68 is 2068. */
    private static final int CENTURY_TURN = 69;

    /** Which of two numbers before the year is the day. */
    public enum Order {
        UNKNOWN,
        DAY_FIRST,
        MONTH_FIRST
    }

    private Dates() {}

    public static boolean isDate(String text) {
        return SPELLING.matcher(text).matches();
    }

    /** Returns Unix milliseconds. */
    public static long parse(String text, Order order) {
        try {
            if (isPlainIso(text)) {
                LocalDate date = LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
                return 1000
                        * date.atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
                                .toEpochSecond(ZoneOffset.UTC);
            }
            Matcher parts = SPELLING.matcher(text);
            if (parts.matches()) {
                return millis(parts, order);
            }
        } catch (DateTimeException | NumberFormatException e) {
            // Refused below.
        }
        String expanded = expanded(text);
        if (expanded != null) {
            return parse(expanded, order);
        }
        throw new Refusal(Refusal.quote(text) + " is not a date");
    }

    /** A date such as 20240314 or 20240314T1030, from 1900 to 2099, with its punctuation. Null for any other text. */
    public static @Nullable String expanded(String compact) {
        Matcher parts = COMPACT.matcher(compact);
        if (!parts.matches()) {
            return null;
        }
        try {
            return LocalDate.of(number(parts.group(1)), number(parts.group(2)), number(parts.group(3)))
                            .atTime(
                                    number(parts.group(4)),
                                    number(parts.group(5)),
                                    number(parts.group(6)),
                                    1_000_000 * number(parts.group(7)))
                    + Objects.toString(parts.group(8), "");
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The only order in which this is a date, if the order matters. */
    public static Order orderShownBy(String text) {
        Matcher parts = SPELLING.matcher(text);
        return parts.matches() && needsOrder(parts) ? orderShownBy(parts) : Order.UNKNOWN;
    }

    private static long millis(Matcher parts, Order order) {
        int hour = number(parts.group("hour"));
        String half = parts.group("half");
        String offset = parts.group("offset");
        String fraction = parts.group("fraction");
        LocalDate date = date(parts, order);
        long seconds = (parts.group("bc") == null ? date : date.withYear(1 - date.getYear()))
                .atTime(
                        half == null ? hour : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0),
                        number(parts.group("minute")),
                        number(parts.group("second")))
                .toEpochSecond(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        return Timestamps.bounded(
                1e3 * (double) seconds + (fraction == null ? 0 : number((fraction + "00").substring(0, 3))));
    }

    /** What large exports have, and several times quicker to read than by the pattern. */
    private static boolean isPlainIso(String text) {
        boolean plain = text.length() == 10 || text.length() == PLAIN_ISO.length();
        for (int at = 0; plain && at < text.length(); at++) {
            char found = text.charAt(at);
            plain = PLAIN_ISO.charAt(at) == (found >= '0' && found <= '9' ? '0' : found == 'T' ? ' ' : found);
        }
        return plain;
    }

    private static int digits(String text, int from, int to) {
        return to > text.length() ? 0 : Integer.parseInt(text, from, to, 10);
    }

    private static Order orderShownBy(Matcher parts) {
        return number(parts.group(1)) > 12
                ? Order.DAY_FIRST
                : number(parts.group(2)) > 12 ? Order.MONTH_FIRST : Order.UNKNOWN;
    }

    private static boolean needsOrder(Matcher parts) {
        return parts.group(1).length() <= 2 && parts.group(2).length() <= 2;
    }

    private static LocalDate date(Matcher parts, Order given) {
        String first = parts.group(1);
        String second = parts.group(2);
        if (first.length() >= 4 && !Character.isLetter(first.charAt(0))) {
            return LocalDate.of(number(first), month(second), number(parts.group(3)));
        }
        Order order = !needsOrder(parts)
                ? Character.isDigit(first.charAt(0)) ? Order.DAY_FIRST : Order.MONTH_FIRST
                : given == Order.UNKNOWN ? orderShownBy(parts) : given;
        if (order == Order.UNKNOWN && number(first) != number(second)) {
            throw new Refusal(
                    Refusal.quote(parts.group())
                            + " may have the day or the month first; say which, with order: day-first or order: month-first under columns");
        }
        int year = number(parts.group(3));
        year += parts.group(3).length() > 2 ? 0 : year < CENTURY_TURN ? 2000 : 1900;
        return order == Order.DAY_FIRST
                ? LocalDate.of(year, month(second), number(first))
                : LocalDate.of(year, month(first), number(second));
    }

    private static int month(String text) {
        for (int month = 1; month <= 12 && text.length() >= 3; month++) {
            if (Month.of(month).name().regionMatches(true, 0, text, 0, text.length())) {
                return month;
            }
        }
        return number(text);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
