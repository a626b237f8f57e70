package dev.dewpoint.input.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Tree;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Knows what Debezium writes for a large value that an update has left alone. */
final class Placeholders {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final Map<String, String> HSTORE = Map.of(TEXT, TEXT);
    private static final List<String> SPELLINGS = List.of(
            TEXT, Base64.getEncoder().encodeToString(BYTES), HexFormat.of().formatHex(BYTES), Tree.toJson(HSTORE));
    private static final List<String> OF_UUIDS =
            List.of(UUID.nameUUIDFromBytes(BYTES).toString());

    /** The items of the arrays that have a placeholder, by their schema's name or else its type. */
    private static final Set<String> MARKED_ITEMS = Set.of(
            "string",
            "bytes",
            "int32",
            "int64",
            "io.debezium.data.Uuid",
            "io.debezium.data.Json",
            "io.debezium.time.Date");

    /** PostgreSQL moves the largest values out of a tuple for as long as it has more bytes than this. */
    private static final int INLINE_TUPLE_BYTES = 2000;

    private static final int ARRAY_HEADER_BYTES = 24;

    private Placeholders() {}

    /** An array has one item of the text, or a number for each of its bytes. */
    static boolean isOne(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.size() == 1
                    ? items.equals(OF_UUIDS) || isOne(items.get(0))
                    : items.size() == BYTES.length
                            && IntStream.range(0, BYTES.length).allMatch(at -> isNumber(items.get(at), BYTES[at]));
        }
        return value instanceof String ? SPELLINGS.contains(value) : HSTORE.equals(value);
    }

    /**
     * Whether a later update may have null for this value although it is unchanged. That takes a type without a
     * placeholder, and a tuple that would be too large if all its columns were of this size.
     */
    static boolean mayTurnNull(List<?> items, Tree schema, boolean vector, int columns) {
        if (((long) Double.BYTES * items.size() + ARRAY_HEADER_BYTES) * columns <= INLINE_TUPLE_BYTES) {
            return false;
        }
        if (schema.isAbsent()) {
            return vector
                    || items.stream()
                            .filter(Objects::nonNull)
                            .anyMatch(item ->
                                    !(item instanceof String || item instanceof Integer || item instanceof Long));
        }
        Tree item = schema.get("items");
        return !MARKED_ITEMS.contains(
                (item.get("name").isAbsent() ? item.get("type").or("") : item.get("name")).text());
    }

    private static boolean isNumber(@Nullable Object item, byte wanted) {
        return item instanceof Number number && number.doubleValue() == wanted;
    }
}
