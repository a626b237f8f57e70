package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Dates;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times that are all digits, where only the rest of their column shows what they mean. */
final class SavedTimes {
    private static final Pattern DIGITS = Pattern.compile("-?\\d{1,18}(\\.0)?");
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final boolean compact;
    private final boolean millis;

    SavedTimes(List<@Nullable Object> firstFields) {
        List<Long> numbers = firstFields.stream()
                .map(SavedTimes::number)
                .filter(Objects::nonNull)
                .toList();
        compact = !numbers.isEmpty() && numbers.stream().allMatch(number -> Dates.expanded(number.toString()) != null);
        millis = numbers.stream().anyMatch(number -> Math.abs(number) >= 1e11 && Math.abs(number) < 1e13);
    }

    Object restored(Object field) {
        Long number = compact || millis ? number(field) : null;
        if (number == null) {
            return field;
        }
        if (!compact) {
            // pandas writes milliseconds, which are few in the years around 1970.
            long size = Math.abs(number);
            return size < 1e11 && (size >= 1e10 || size % MILLIS_PER_DAY == 0) ? Instant.ofEpochMilli(number) : field;
        }
        String date = Dates.expanded(number.toString());
        if (date == null) {
            throw new Refusal(number + " is not a date, as those before it are; if they are counts since 1970, give"
                    + " their unit under columns");
        }
        if (number.toString().length() == "yyyymmddhh".length()) {
            throw new Refusal(number + " may be a date with its hour, or seconds since 1970; write the minutes too, or"
                    + " give its unit under columns");
        }
        return date;
    }

    private static @Nullable Long number(@Nullable Object field) {
        String text = field instanceof Double real && real % 1 == 0
                ? Long.toString(real.longValue())
                : String.valueOf(field).strip();
        return DIGITS.matcher(text).matches() ? Long.valueOf(text.replace(".0", "")) : null;
    }
}
