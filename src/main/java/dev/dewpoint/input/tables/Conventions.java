package dev.dewpoint.input.tables;

import dev.dewpoint.base.text.Dates;
import dev.dewpoint.base.text.Numbers;
import java.util.List;

/**
 * How a source spells its values, as far as that is known.
 *
 * @param database whether a small number for a time is days, as Debezium writes dates
 * @param base64 whether a text for a number may be one of Debezium's decimals
 */
public record Conventions(char decimal, Dates.Order order, boolean database, boolean base64) {
    static final Conventions JSON = new Conventions('.', Dates.Order.UNKNOWN, false, false);
    public static final Conventions DEBEZIUM = new Conventions('.', Dates.Order.UNKNOWN, true, true);
    public static final Conventions DEBEZIUM_WITH_SCHEMA = new Conventions('.', Dates.Order.UNKNOWN, true, false);

    /** By the first value of a file that leaves no doubt. */
    static Conventions shownBy(List<String> numbers, List<String> times, char separator) {
        char decimal = numbers.stream()
                .filter(text -> text.contains(",") || text.contains("."))
                .map(Numbers::decimalShownBy)
                .filter(mark -> mark != Numbers.UNKNOWN)
                .findFirst()
                // Where semicolons part the fields, a point may well mark thousands.
                .orElse(
                        separator == ';' || numbers.stream().anyMatch(text -> text.contains(","))
                                ? Numbers.UNKNOWN
                                : '.');
        Dates.Order order = times.stream()
                .map(Dates::orderShownBy)
                .filter(shown -> shown != Dates.Order.UNKNOWN)
                .findFirst()
                .orElse(Dates.Order.UNKNOWN);
        return new Conventions(decimal, order, false, false);
    }
}
