package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ids that a program took for numbers when it saved them. They are restored where no digit is lost. */
final class SavedIds {
    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d(?:[.,](\\d{1,30}))?([eE])\\+(\\d\\d)");
    private static final Pattern LONG_WITH_POINT = Pattern.compile("-?\\d{16,30}\\.0");

    /** Beyond this, a float has not room for every integer. */
    private static final double MAX_EXACT = 0x1p53;

    /** R writes 1e+05 for a round number. With more digits, it is C's %g, which rounds. */
    private static final int MAX_ROUND_DECIMALS = 3;

    private SavedIds() {}

    static String restored(String id) {
        int length = id.length();
        if (length > 17 && id.endsWith(".0") && LONG_WITH_POINT.matcher(id).matches()) {
            checkExact(Double.parseDouble(id), id);
        }
        if (length < 5 || id.charAt(length - 3) != '+') {
            return id;
        }
        Matcher parts = SCIENTIFIC.matcher(id);
        if (!parts.matches()) {
            return id;
        }
        int decimals = parts.group(1) == null ? 0 : parts.group(1).length();
        boolean fromR = parts.group(2).equals("e")
                && (decimals == 0
                        || (decimals <= MAX_ROUND_DECIMALS && !parts.group(1).endsWith("0")));
        BigDecimal value = new BigDecimal(id.replace(',', '.')).stripTrailingZeros();
        if (decimals < Integer.parseInt(parts.group(3))
                && !(fromR && value.toPlainString().length() > length)) {
            throw rounded(id);
        }
        checkExact(value.doubleValue(), id);
        return value.toPlainString();
    }

    static void checkExact(double value, String id) {
        if (Double.isFinite(value) && Math.abs(value) >= MAX_EXACT) {
            throw rounded(id);
        }
    }

    private static Refusal rounded(String id) {
        return new Refusal("the id " + Refusal.quote(id) + " has lost digits: a spreadsheet or another program saved it"
                + " as a float or in scientific notation; export it again with this column as text");
    }
}
