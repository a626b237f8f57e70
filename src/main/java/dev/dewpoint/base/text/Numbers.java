package dev.dewpoint.base.text;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.dewpoint.base.io.Refusal;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Numbers as people and spreadsheets write them. */
public final class Numbers {
    public static final char UNKNOWN = '?';

    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> 10 * power).limit(16).toArray();
    private static final Pattern DECORATION = Pattern.compile("[\\p{Z}\\p{Sc}'’]");
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", "\\.");

    private Numbers() {}

    /** {@code decimal} is the mark before the fraction, or {@link #UNKNOWN}. */
    public static double parse(String text, char decimal) {
        double plain = decimal == '.' ? parsePlain(text) : Double.NaN;
        if (!Double.isNaN(plain)) {
            return plain;
        }
        if (decimal == '.' && isScientific(text)) {
            try {
                return NumberInput.parseDouble(text, true);
            } catch (NumberFormatException e) {
                // Refused below.
            }
        }
        Boolean truth = truth(text);
        if (truth != null) {
            return truth ? 1 : 0;
        }
        String bare = bare(text);
        char mark = decimal == UNKNOWN ? decimalShownBy(text) : decimal;
        if (!(mark == ',' ? WITH_COMMA : WITH_POINT).matcher(bare).matches()) {
            throw new Refusal(Refusal.quote(text) + " is not a number"
                    + (isNumber(text) ? " with the decimal mark \"" + mark + '"' : ""));
        }
        if (mark == UNKNOWN && (bare.contains(",") || bare.contains("."))) {
            throw new Refusal(
                    Refusal.quote(text)
                            + " may have a decimal mark or a mark for thousands; say which, with decimal: \".\" or decimal: \",\" under columns");
        }
        double value = Double.parseDouble(
                bare.replace(mark == ',' ? "." : ",", "").replace(',', '.').replace("%", ""));
        return bare.endsWith("%") ? value / 100 : value;
    }

    /** Null unless it is a boolean, as any program spells them. */
    public static @Nullable Boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes" -> true;
            case "false", "f", "no" -> false;
            default -> null;
        };
    }

    public static boolean isNumber(String text) {
        return WITH_POINT.matcher(bare(text)).matches()
                || WITH_COMMA.matcher(bare(text)).matches();
    }

    /** The only decimal mark under which this is a number, or else {@link #UNKNOWN}. */
    public static char decimalShownBy(String text) {
        boolean point = WITH_POINT.matcher(bare(text)).matches();
        return point == WITH_COMMA.matcher(bare(text)).matches() ? UNKNOWN : point ? '.' : ',';
    }

    /** NaN unless it is up to 15 digits with perhaps a sign and a point, which one exact division gives. */
    public static double parsePlain(String text) {
        boolean negative = !text.isEmpty() && text.charAt(0) == '-';
        long digits = 0;
        int count = 0;
        int point = -1;
        for (int at = negative ? 1 : 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next >= '0' && next <= '9') {
                digits = 10 * digits + next - '0';
                count++;
            } else if (next == '.' && point < 0) {
                point = count;
            } else {
                return Double.NaN;
            }
        }
        if (count == 0 || count >= POWERS_OF_TEN.length) {
            return Double.NaN;
        }
        return (double) (negative ? -digits : digits) / POWERS_OF_TEN[point < 0 ? 0 : count - point];
    }

    /** Java would also take such as NaN, 0x1p3 and 1f. */
    private static boolean isScientific(String text) {
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if ((next < '0' || next > '9') && next != '.' && next != '-' && next != '+' && next != 'e') {
                return false;
            }
        }
        return true;
    }

    private static String bare(String text) {
        String bare = DECORATION.matcher(text).replaceAll("").replace('−', '-');
        // Accountants put a loss in parentheses, and a dash after the currency for zero.
        return bare.startsWith("(") && bare.endsWith(")")
                ? "-" + bare.substring(1, bare.length() - 1)
                : bare.equals("-") && text.strip().length() > 1 ? "0" : bare;
    }

    private static Pattern spelling(String decimal, String group) {
        return Pattern.compile("[+-]?(?=" + decimal + "?\\d)([1-9]\\d{0,2}(" + group + "\\d{3}){1,9}|\\d*)(" + decimal
                + "\\d*)?([eE][+-]?\\d+)?%?");
    }
}
