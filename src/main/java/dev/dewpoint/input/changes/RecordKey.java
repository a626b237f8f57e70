package dev.dewpoint.input.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.core.intake.TupleAssembler;
import dev.dewpoint.input.tables.ColumnNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The key of a record on a table's topic. Its values are not decoded, so a tombstone needs no schema to find its tuple.
 *
 * @param columns for a bare value, that as the mapping's key if it has one column
 * @param isMappingKey whether it names just the columns of the mapping's key
 */
record RecordKey(String identity, Struct columns, boolean isMappingKey) {
    /** How the StringConverter prints a key. */
    private static final String PRINTED = "Struct{";

    private static final int MAX_IDENTITY_CHARS = 256;

    /** Null where the record has no key. */
    static @Nullable RecordKey of(@Nullable Slice key, List<String> mappingKey) {
        if (key == null || key.length() == 0) {
            return null;
        }
        byte[] bytes = Arrays.copyOfRange(key.bytes(), key.from(), key.from() + key.length());
        String text = new String(bytes, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            return new RecordKey(digest(bytes), Struct.ABSENT, false);
        }
        Struct struct = Struct.of(parse(text));
        Object value = struct.value().value();
        if (value == null) {
            return null;
        }
        if (!(value instanceof Map<?, ?> fields)) {
            Tree columns = new Tree("", mappingKey.size() == 1 ? Map.of(mappingKey.get(0), value) : null);
            return new RecordKey(identity(List.of(spelling(value))), Struct.of(columns), false);
        }
        List<@Nullable String> names = new ArrayList<>();
        mappingKey.forEach(name -> names.add(ColumnNames.keyIn(fields, name)));
        boolean same = fields.size() == names.size() && !names.contains(null);
        List<String> values = (same
                        ? names.stream()
                        : fields.keySet().stream().map(Object::toString).sorted())
                .map(name -> spelling(fields.get(name)))
                .toList();
        return new RecordKey(identity(values), struct, same);
    }

    /** For a record without a key, whose tuple is known by the mapping's. */
    static RecordKey standIn(String mappedKey) {
        return new RecordKey(identity(List.of(mappedKey)), Struct.ABSENT, true);
    }

    private static Tree parse(String text) {
        if (text.startsWith(PRINTED) && text.endsWith("}")) {
            Map<String, String> fields = new LinkedHashMap<>();
            for (String field :
                    text.substring(PRINTED.length(), text.length() - 1).split(",(?=\\w{1,128}=)", -1)) {
                int equals = field.indexOf('=');
                // A value may look like further fields, and no part of it may be lost.
                fields.merge(
                        field.substring(0, Math.max(0, equals)),
                        field.substring(equals + 1),
                        (one, other) -> one + "," + field);
            }
            return new Tree("", fields);
        }
        try {
            return text.startsWith("{") || text.startsWith("\"") ? Tree.parseJson(text) : new Tree("", text);
        } catch (Refusal e) {
            return new Tree("", text);
        }
    }

    private static String spelling(@Nullable Object value) {
        return value instanceof Map || value instanceof List ? Tree.toJson(value) : Objects.toString(value, "\0");
    }

    /** Short, not empty, and without U+0000. */
    private static String identity(List<String> values) {
        String joined = TupleAssembler.join(values);
        return joined.isEmpty() || joined.length() > MAX_IDENTITY_CHARS || joined.indexOf(0) >= 0
                ? digest(joined.getBytes(UTF_8))
                : joined;
    }

    private static String digest(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).toString();
    }
}
