package dev.dewpoint.input.events;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Refusal;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code features} of an event, dense or sparse, before its type is known. Serves one thread. */
final class FeatureParser {
    private float[] values = new float[256];
    private int valueCount;
    private final IntArrayList indices = new IntArrayList();
    private boolean sparse;
    private @Nullable String fault;

    void read(JsonParser parser) throws IOException {
        valueCount = 0;
        indices.clear();
        fault = null;
        sparse = parser.currentToken() == JsonToken.START_OBJECT;
        if (!sparse) {
            readValues(parser);
            return;
        }
        Set<String> keys = new HashSet<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            if (!keys.add(key)) {
                fail("has " + Refusal.quote(key) + " twice");
            }
            switch (key) {
                case "indices" -> readIndices(parser);
                case "values" -> readValues(parser);
                default -> parser.skipChildren();
            }
        }
        if (!keys.contains("indices") || !keys.contains("values")) {
            fail("needs both \"indices\" and \"values\"");
        }
    }

    /** What was read, as the {@link Packed} features of {@code type}. */
    float[] packed(Schema.NodeType type) {
        if (fault != null) {
            throw refusal(fault);
        }
        if (!sparse) {
            if (valueCount != type.features()) {
                throw refusal("has " + valueCount + " values, but the type " + type.name() + " has " + type.features());
            }
            return Packed.of(values, 0, valueCount);
        }
        if (indices.size() != valueCount) {
            throw refusal("has " + indices.size() + " indices and " + valueCount + " values");
        }
        long[] order = new long[valueCount];
        Arrays.setAll(order, at -> (long) indices.getInt(at) << 32 | at);
        Arrays.sort(order);
        int[] columns = new int[valueCount];
        float[] sorted = new float[valueCount];
        for (int at = 0; at < valueCount; at++) {
            columns[at] = (int) (order[at] >> 32);
            sorted[at] = values[(int) order[at]];
            if (columns[at] < 0 || columns[at] >= type.features()) {
                throw refusal("has the index " + columns[at] + ", but the type " + type.name() + " has "
                        + type.features() + " features, counted from 0");
            }
            if (at > 0 && columns[at] == columns[at - 1]) {
                throw refusal("has the index " + columns[at] + " twice");
            }
        }
        return Packed.of(columns, sorted, type.features());
    }

    private void readValues(JsonParser parser) throws IOException {
        if (startsList(parser)) {
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                float value = floatAt(parser, token);
                if (!Float.isFinite(value)) {
                    failAt(parser, valueCount, "a finite 32-bit number");
                }
                values = valueCount < values.length ? values : Arrays.copyOf(values, 2 * valueCount);
                values[valueCount++] = value;
            }
        }
    }

    /** NaN for what is no number. */
    private static float floatAt(JsonParser parser, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NUMBER_FLOAT && !parser.isNaN()) {
            // As getFloatValue, which would make a string of each.
            return NumberInput.parseFloat(
                    parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength(), true);
        }
        return token.isNumeric() ? parser.getFloatValue() : Float.NaN;
    }

    private void readIndices(JsonParser parser) throws IOException {
        if (startsList(parser)) {
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                // Some writers spell every number with a point.
                double index = token.isNumeric() ? parser.getDoubleValue() : Double.NaN;
                if (index == (int) index) {
                    indices.add((int) index);
                } else {
                    failAt(parser, indices.size(), "an index");
                }
            }
        }
    }

    private boolean startsList(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            fail("must be a list of numbers, or an object with the lists \"indices\" and \"values\"");
            parser.skipChildren();
            return false;
        }
        return true;
    }

    private void failAt(JsonParser parser, int position, String expected) throws IOException {
        if (fault == null) {
            String kind = parser.hasToken(JsonToken.VALUE_STRING) ? "the string " : "";
            fail("has " + kind + Refusal.quote(parser.getText()) + " at position " + position + ", which is not "
                    + expected);
        }
        parser.skipChildren();
    }

    private void fail(String cause) {
        fault = fault == null ? cause : fault;
    }

    private static Refusal refusal(String cause) {
        return new Refusal("\"features\" " + cause);
    }
}
