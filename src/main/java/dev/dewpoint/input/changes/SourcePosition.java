package dev.dewpoint.input.changes;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Tree;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads where in the database's log a change was made, from the fields of Debezium's {@code source}. */
final class SourcePosition {
    private static final Pattern BINLOG_NUMBER = Pattern.compile("\\.(\\d{1,10})$");

    // A binlog's number, the offset within it and the tuple of that event share the 63 bits of a position.
    private static final int FILE_BITS = 22;
    private static final int OFFSET_BITS = 33;
    private static final int TUPLE_BITS = 8;

    private SourcePosition() {}

    static Event.Origin inEnvelope(Tree source) {
        return origin(source, "", source.get("ts_ms"));
    }

    /** Flattening names an added field with or without {@code source}, and keeps {@code __ts_ms} for its own time. */
    static Event.Origin inFlatTuple(Tree tuple) {
        boolean qualified = !tuple.get("__source_lsn").isAbsent()
                || !tuple.get("__source_file").isAbsent();
        return origin(tuple, qualified ? "__source_" : "__", tuple.get("__source_ts_ms"));
    }

    /** PostgreSQL's LSN, or MySQL's place in its binlog, or the time where a database names neither. */
    private static Event.Origin origin(Tree fields, String prefix, Tree time) {
        long millis = number(time);
        long position = millis;
        if (fields.value() instanceof Map<?, ?> map && map.containsKey(prefix + "lsn")) {
            position = number(fields.get(prefix + "lsn"));
        } else if (fields.get(prefix + "file").value() instanceof String file) {
            Matcher name = BINLOG_NUMBER.matcher(file);
            long offset = number(fields.get(prefix + "pos"));
            position = name.find() && offset >= 0
                    ? (fitted(Long.parseLong(name.group(1)), FILE_BITS) << OFFSET_BITS | fitted(offset, OFFSET_BITS))
                                    << TUPLE_BITS
                            | fitted(number(fields.get(prefix + "row")), TUPLE_BITS)
                    : -1;
        }
        return new Event.Origin(Math.max(0, millis), position);
    }

    private static long number(Tree field) {
        return field.value() instanceof Number number ? number.longValue() : -1;
    }

    private static long fitted(long number, int bits) {
        return Math.max(0, Math.min(number, (1L << bits) - 1));
    }
}
