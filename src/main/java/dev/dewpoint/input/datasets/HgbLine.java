package dev.dewpoint.input.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Lines;
import java.util.Arrays;

/** One line of the benchmark's tab-separated files. */
final class HgbLine {
    private final byte[] bytes;
    private final int end;
    private int position;

    HgbLine(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        position = from;
        end = to;
    }

    HgbLine skip(String what) {
        next(what);
        return this;
    }

    int integer(String what) {
        return parseInteger(text(what), what);
    }

    /** A field of integers with commas between them. */
    int[] integers(String what) {
        return Arrays.stream(text(what).split(",", -1))
                .mapToInt(part -> parseInteger(part, what))
                .toArray();
    }

    /** The last field, if there is one: numbers with commas between them. */
    float[] floats() {
        int to = Lines.indexOf(bytes, (byte) '\t', Math.min(position, end), end);
        float[] values = new float[Math.max(0, to - position + 1) / 2];
        char[] digits = new char[32];
        int count = 0;
        for (int at = position; at < to; at++) {
            int from = at;
            // Nearly every value is a zero.
            if (bytes[at] == '0') {
                at += at + 2 < to && bytes[at + 1] == '.' && bytes[at + 2] == '0' ? 3 : 1;
                if (at == to || bytes[at] == ',') {
                    count++;
                    continue;
                }
            }
            at = Lines.indexOf(bytes, (byte) ',', from, to);
            digits = digits.length >= at - from ? digits : new char[at - from];
            for (int digit = from; digit < at; digit++) {
                digits[digit - from] = (char) bytes[digit];
            }
            float value = parseFloat(digits, at - from, count);
            values[count++] = value;
        }
        return Arrays.copyOf(values, count);
    }

    private String text(String what) {
        int from = next(what);
        return new String(bytes, from, position - 1 - from, UTF_8);
    }

    private int next(String what) {
        if (position > end) {
            throw new Refusal("lacks " + what + "; the fields must be separated by tabs");
        }
        int from = position;
        position = Lines.indexOf(bytes, (byte) '\t', from, end) + 1;
        return from;
    }

    private static int parseInteger(String text, String what) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new Refusal(what + " must be an integer, not " + Refusal.quote(text));
        }
    }

    private static float parseFloat(char[] digits, int length, int column) {
        try {
            float value = NumberInput.parseFloat(digits, 0, length, true);
            if (Float.isFinite(value)) {
                return value;
            }
        } catch (NumberFormatException e) {
            // Refused below, like any other value that is no use.
        }
        throw new Refusal(
                "feature " + column + " must be a finite number, not " + Refusal.quote(new String(digits, 0, length)));
    }
}
