package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Dates;
import dev.dewpoint.base.text.ListText;
import dev.dewpoint.base.text.Numbers;
import dev.dewpoint.base.text.Timestamps;
import dev.dewpoint.config.TableSpec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.Normalizer;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one column. A field is null, text, a number, a boolean, a list, or an instant where the source has
 * said so. One value reads the same whichever of those it came as.
 */
public record ColumnReader(String name, int position, TableSpec.Column column, String[] blanks) {
    private static final Set<String> NO_NUMBER =
            Set.of("na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "<na>", "--");
    private static final Pattern WHOLE_WITH_POINT = Pattern.compile("-?\\d+[.,]0+");
    private static final Pattern BASE64 =
            Pattern.compile("([A-Za-z0-9+/]{4}){0,16}([A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)");
    private static final Pattern UNIX_TIME = Pattern.compile("-?\\d{1,19}(\\.\\d{1,30})?");
    private static final double[] MILLIS_PER_UNIT = {86_400_000, 1000, 1, 1e-3, 1e-6};

    /** Below each, a number is taken to be in that unit. Every date from 1974 to 4700 comes out right. */
    private static final double[] UNIT_LIMITS = {1e6, 1e11, 1e14, 1e17, Double.POSITIVE_INFINITY};

    /** Null where it is blank. */
    @Nullable
    String text(@Nullable Object[] tuple) {
        return text(tuple[position]);
    }

    /** The distinct items of a list that are not blank, or else the field alone. */
    List<String> items(@Nullable Object[] tuple) {
        Object value = tuple[position];
        if (!(value instanceof List) && column.split().isEmpty()) {
            String text = text(value);
            return text == null ? List.of() : List.of(text);
        }
        Set<String> items = new LinkedHashSet<>();
        for (Object item : parts(value, column.split())) {
            String text = text(item);
            if (text != null) {
                items.add(text);
            }
        }
        return List.copyOf(items);
    }

    /** NaN where it is blank. */
    double number(@Nullable Object[] tuple, Conventions conventions) {
        return number(tuple[position], conventions);
    }

    /** None where it is blank. */
    double[] vector(@Nullable Object[] tuple, Conventions conventions) {
        List<?> parts = parts(tuple[position], column.split().isEmpty() ? "," : column.split());
        Conventions within = column.split().isEmpty() ? Conventions.JSON : conventions;
        return parts.stream().mapToDouble(part -> number(part, within)).toArray();
    }

    /** Unix milliseconds; null where it is blank. */
    @Nullable
    Long time(@Nullable Object[] tuple, Conventions conventions) {
        if (tuple[position] instanceof Instant instant) {
            return instant.toEpochMilli();
        }
        String text = text(tuple);
        if (text == null || isNoNumber(text)) {
            return null;
        }
        Dates.Order order = column.order().isEmpty()
                ? conventions.order()
                : column.order().equals(TableSpec.Column.DAY_FIRST) ? Dates.Order.DAY_FIRST : Dates.Order.MONTH_FIRST;
        if (text.indexOf('-', 1) > 0 || !UNIX_TIME.matcher(text).matches()) {
            return Dates.parse(text, order);
        }
        double count = Double.parseDouble(text);
        int unit = TableSpec.Column.UNITS.indexOf(column.unit());
        if (unit < 0 && isCompactDate(text, tuple[position], conventions)) {
            return Dates.parse(text, order);
        }
        if (unit < 0 && text.length() == 8 && !conventions.database()) {
            return Dates.parse(text.substring(0, 4) + "-" + text.substring(4, 6) + "-" + text.substring(6), order);
        }
        if (unit < 0 && Math.abs(count) < 1e8 && !conventions.database()) {
            throw new Refusal(
                    text
                            + " may be a year, a spreadsheet's day number or a count since 1970; write a date, or give its unit under columns");
        }
        for (int guess = 0; unit < 0; guess++) {
            unit = Math.abs(count) < UNIT_LIMITS[guess] ? guess : -1;
        }
        return Timestamps.bounded(new BigDecimal(text)
                .multiply(BigDecimal.valueOf(MILLIS_PER_UNIT[unit]))
                .doubleValue());
    }

    /** As counts, these would be centuries away. Twelve digits may be 1976, but a database sends counts as numbers. */
    private static boolean isCompactDate(String digits, @Nullable Object field, Conventions conventions) {
        return switch (digits.length()) {
            case 14, 17 -> digits.indexOf('.') < 0 && (digits.startsWith("19") || digits.startsWith("20"));
            case 12 -> conventions.database() && field instanceof String && Dates.expanded(digits) != null;
            default -> (digits.length() == 8 || digits.indexOf('.') == 14) && Dates.expanded(digits) != null;
        };
    }

    /** Kafka Connect's decimal: the unscaled value, big-endian, in Base64. */
    public static BigDecimal decimal(String base64, int scale) {
        try {
            return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), scale);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.quote(base64) + " is not a decimal in Base64");
        }
    }

    private double number(@Nullable Object field, Conventions conventions) {
        if (field instanceof String text
                && !conventions.database()
                && conventions.decimal() == '.'
                && column.decimal().isEmpty()) {
            double plain = Numbers.parsePlain(text);
            if (!Double.isNaN(plain) && !isListedAsBlank(text)) {
                return plain;
            }
        }
        Object value = conventions.database() ? decoded(field) : field;
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        String text = value instanceof String plain ? stripped(plain) : text(value);
        if (text == null || isNoNumber(text)) {
            return Double.NaN;
        }
        if (conventions.base64()
                && value instanceof String
                && column.decimal().isEmpty()
                && BASE64.matcher(text).matches()) {
            throw new Refusal(
                    Refusal.quote(text)
                            + " may be a decimal in Base64; under columns, give its scale, or decimal: \".\" if it is plain text");
        }
        return Numbers.parse(
                text,
                column.decimal().isEmpty()
                        ? conventions.decimal()
                        : column.decimal().charAt(0));
    }

    /** Debezium's decimals, where no schema has said what they are. */
    @Nullable
    public Object decoded(@Nullable Object value) {
        if (value instanceof Map<?, ?> map
                && map.get("scale") instanceof Integer scale
                && map.get("value") instanceof String base64) {
            return decimal(base64, (int) new Tree("scale", scale).whole(-1000, 1000));
        }
        return column.scale() >= 0 && value instanceof String base64 ? decimal(base64, column.scale()) : value;
    }

    private @Nullable String text(@Nullable Object value) {
        if (value instanceof String plain) {
            String text = stripped(plain);
            // A column of integers that has blanks is often saved with fractions.
            boolean whole = text != null
                    && text.endsWith("0")
                    && (text.indexOf('.') > 0 || text.indexOf(',') > 0)
                    && WHOLE_WITH_POINT.matcher(text).matches()
                    && !text.endsWith(",000");
            return text == null ? null : whole ? text.replaceFirst("[.,].*", "") : composed(text);
        }
        if (value instanceof Map || value instanceof List) {
            throw new Refusal("expected a single value, found " + (value instanceof Map ? "keys" : "a list"));
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return null;
        }
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        }
        return value == null ? null : value.toString().replace("T00:00:00Z", "");
    }

    private @Nullable String stripped(String field) {
        int from = 0;
        int to = field.length();
        while (from < to && isSpace(field.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(field.charAt(to - 1))) {
            to--;
        }
        String text = field.substring(from, to);
        return text.isEmpty() || isListedAsBlank(text) ? null : text;
    }

    /** Hashing every field would take longer than comparing it with these few. */
    private boolean isListedAsBlank(String text) {
        for (String blank : blanks) {
            if (blank.length() == text.length() && blank.equals(text)) {
                return true;
            }
        }
        return false;
    }

    private List<?> parts(@Nullable Object value, String separator) {
        if (value instanceof List<?> list) {
            return list;
        }
        String text = text(value);
        return text == null ? List.of() : ListText.items(text, separator);
    }

    static boolean isNoNumber(String text) {
        return !Character.isDigit(text.charAt(text.length() - 1)) && NO_NUMBER.contains(text.toLowerCase(Locale.ROOT));
    }

    /** So that an accent is the same from every system. No mark that combines comes before U+0300. */
    private static String composed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= 0x300) {
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    private static boolean isSpace(char next) {
        return next <= ' ' || (next > '~' && Character.isSpaceChar(next));
    }
}
