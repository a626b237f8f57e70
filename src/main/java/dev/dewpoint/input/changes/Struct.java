package dev.dewpoint.input.changes;

import dev.dewpoint.base.io.Tree;
import dev.dewpoint.input.tables.ColumnNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some JSON from Kafka Connect, and its schema if that came with it. */
record Struct(Tree value, Tree schema) {
    static final Struct ABSENT = of(new Tree("", null));

    static Struct of(Tree json) {
        boolean wrapped = json.value() instanceof Map<?, ?> map && map.keySet().equals(Set.of("schema", "payload"));
        return wrapped
                ? new Struct(json.get("payload"), json.get("schema"))
                : new Struct(json, new Tree("schema", null));
    }

    Struct field(String name) {
        Object found = null;
        if (schema.get("fields").value() instanceof List<?> fields) {
            found = fields.stream()
                    .filter(field -> field instanceof Map<?, ?> about && name.equals(about.get("field")))
                    .findFirst()
                    .orElse(null);
        }
        return new Struct(value.get(name), new Tree(name, found));
    }

    /** The field that stands for a column of the mapping, however it is spelt; null where there is none. */
    @Nullable
    Struct column(String name) {
        String key = value.value() instanceof Map<?, ?> map ? ColumnNames.keyIn(map, name) : null;
        return key == null ? null : field(key);
    }

    boolean has(String name) {
        return value.value() instanceof Map<?, ?> map && map.containsKey(name);
    }

    int size() {
        return value.value() instanceof Map<?, ?> map ? map.size() : 0;
    }
}
