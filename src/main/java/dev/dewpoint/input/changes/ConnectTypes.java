package dev.dewpoint.input.changes;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Timestamps;
import dev.dewpoint.input.tables.ColumnReader;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the types of Debezium and Kafka Connect, so that a value is the same field whichever settings wrote it. */
final class ConnectTypes {
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";

    /** Holds PostgreSQL's largest declared precision. Printing a longer number takes time by the square of its length. */
    private static final int MAX_DECIMAL_CHARS = 1000;

    /** The names for a time that is a count since 1970. */
    private static final Map<String, ChronoUnit> TIME_UNITS = Map.of(
            "io.debezium.time.Date", ChronoUnit.DAYS,
            "org.apache.kafka.connect.data.Date", ChronoUnit.DAYS,
            "io.debezium.time.Timestamp", ChronoUnit.MILLIS,
            "org.apache.kafka.connect.data.Timestamp", ChronoUnit.MILLIS,
            "io.debezium.time.MicroTimestamp", ChronoUnit.MICROS,
            "io.debezium.time.NanoTimestamp", ChronoUnit.NANOS);

    private static final Instant EARLIEST = Instant.ofEpochMilli(Timestamps.bounded(Double.NEGATIVE_INFINITY));
    private static final Instant LATEST = Instant.ofEpochMilli(Timestamps.bounded(Double.POSITIVE_INFINITY));

    /** As Debezium counts an interval by default. */
    private static final double DAYS_PER_MONTH = 365.25 / 12;

    private ConnectTypes() {}

    static @Nullable Object decode(@Nullable Object value, Tree schema, ColumnReader field) {
        if (value instanceof Map<?, ?> map && map.containsKey("dimensions") && map.get("vector") instanceof List) {
            return sparseVector(new Tree("", map));
        }
        if (value instanceof List<?> items) {
            Tree itemSchema = schema.get("items");
            List<@Nullable Object> decoded = new ArrayList<>(items.size());
            items.forEach(item -> decoded.add(single(item, itemSchema, field)));
            return decoded;
        }
        return single(value, schema, field);
    }

    private static @Nullable Object single(@Nullable Object value, Tree schema, ColumnReader field) {
        if (value instanceof Map<?, ?> map) {
            return structured(map, field);
        }
        String type = schema.isAbsent() ? "" : schema.get("name").or("").text();
        if (value instanceof String text) {
            if (type.equals(DECIMAL)) {
                return ColumnReader.decimal(bounded(text), (int)
                        schema.get("parameters").get("scale").whole(-1000, 1000));
            }
            return field.column().scale() >= 0 ? field.decoded(bounded(text)) : iso(text, type);
        }
        ChronoUnit unit = TIME_UNITS.get(type);
        return unit != null && value instanceof Number count ? since1970(count, unit) : value;
    }

    private static Instant since1970(Number count, ChronoUnit unit) {
        double millis = count.doubleValue() * ((double) unit.getDuration().toNanos() / 1e6);
        return Math.abs(millis) < (double) LATEST.toEpochMilli()
                ? Instant.EPOCH.plus(count.longValue(), unit)
                : millis < 0 ? EARLIEST : LATEST;
    }

    private static Object iso(String text, String type) {
        try {
            return switch (type) {
                case "io.debezium.time.IsoDate" ->
                    since1970(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay(), ChronoUnit.DAYS);
                case "io.debezium.time.IsoTimestamp" -> within(Instant.parse(text));
                case "io.debezium.time.IsoTime" ->
                    LocalTime.parse(text, DateTimeFormatter.ISO_TIME).toNanoOfDay() / 1000;
                default -> text;
            };
        } catch (DateTimeException e) {
            // Whatever needs it as a time refuses it.
            return text;
        }
    }

    /** These are told by their fields, so they need no schema. A time of day and an interval become microseconds. */
    private static @Nullable Object structured(Map<?, ?> map, ColumnReader field) {
        Tree fields = new Tree("", map);
        if (map.get("specialValue") instanceof String special) {
            return special.startsWith("NEGATIVE") ? EARLIEST : LATEST;
        }
        if (map.containsKey("year") && map.containsKey("month") && map.containsKey("day")) {
            return instant(fields);
        }
        if (map.containsKey("hour") && map.containsKey("nanos")) {
            return (3600L * part(fields, "hour") + 60L * part(fields, "minute") + part(fields, "second")) * 1_000_000
                    + part(fields, "nanos") / 1000;
        }
        if (map.containsKey("months") && map.containsKey("nanos")) {
            double days =
                    (12.0 * part(fields, "years") + part(fields, "months")) * DAYS_PER_MONTH + part(fields, "days");
            double seconds =
                    ((24 * days + part(fields, "hours")) * 60 + part(fields, "minutes")) * 60 + part(fields, "seconds");
            return (long) (seconds * 1e6) + part(fields, "nanos") / 1000;
        }
        if (map.get("value") instanceof String base64) {
            bounded(base64);
        }
        return field.decoded(map);
    }

    private static Instant instant(Tree fields) {
        try {
            return within(LocalDate.of(part(fields, "year"), part(fields, "month"), part(fields, "day"))
                    .atTime(part(fields, "hour"), part(fields, "minute"), part(fields, "second"), part(fields, "nanos"))
                    .toInstant(ZoneOffset.ofTotalSeconds(part(fields, "offsetSeconds"))));
        } catch (DateTimeException e) {
            throw new Refusal("is not a date: " + e.getMessage());
        }
    }

    /** That of pgvector, which counts from 1. */
    private static List<Object> sparseVector(Tree fields) {
        int width = (int) fields.get("dimensions").whole(1, Schema.MAX_WIDTH);
        List<Object> dense = new ArrayList<>(Collections.nCopies(width, 0));
        for (Tree entry : fields.get("vector").list()) {
            List<Tree> pair = entry.list();
            if (pair.size() != 2) {
                throw entry.expected("an index and a value");
            }
            dense.set((int) pair.get(0).whole(1, width) - 1, pair.get(1).number("a number", any -> true));
        }
        return dense;
    }

    private static int part(Tree fields, String name) {
        return (int) fields.get(name).or(0).whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    private static Instant within(Instant instant) {
        return instant.isBefore(EARLIEST) ? EARLIEST : instant.isAfter(LATEST) ? LATEST : instant;
    }

    private static String bounded(String base64) {
        if (base64.length() > MAX_DECIMAL_CHARS) {
            throw new Refusal("a decimal in Base64 may have " + MAX_DECIMAL_CHARS + " characters at most");
        }
        return base64;
    }
}
