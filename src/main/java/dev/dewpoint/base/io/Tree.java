package dev.dewpoint.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A parsed JSON or YAML value that knows its key, so that a wrong one is refused by name. */
public final class Tree {
    public static final int MAX_DEPTH = 64;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            // Python writes NaN, and the benchmark's descriptions have it.
            .enable(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();
    private static final Pattern DURATION = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(ms|s|m|h|d)");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final String key;
    private final @Nullable Object value;

    public Tree(String key, @Nullable Object value) {
        this.key = key;
        this.value = value;
    }

    public static Tree parseJson(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        return parseJson(bytes, 0, bytes.length);
    }

    public static Tree parseJson(byte[] json, int from, int length) {
        try (JsonParser parser = FACTORY.createParser(json, from, length)) {
            Tree tree = new Tree("", JSON.std.anyFrom(parser));
            if (parser.nextToken() != null) {
                throw new Refusal("not valid JSON: there is more after its end");
            }
            return tree;
        } catch (JsonProcessingException e) {
            throw new Refusal("not valid JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new Refusal("not valid JSON: it is not UTF-8 text");
        }
    }

    public static String toJson(@Nullable Object value) {
        try {
            return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isAbsent() {
        return value == null;
    }

    public boolean isMap() {
        return value instanceof Map;
    }

    public @Nullable Object value() {
        return value;
    }

    public Tree or(Object fallback) {
        return isAbsent() ? new Tree(key, fallback) : this;
    }

    public Tree get(String name) {
        return new Tree(key.isEmpty() ? name : key + "." + name, map().get(name));
    }

    /** The children in their order; an absent value has none. */
    public Map<String, Tree> children() {
        Map<String, Tree> children = new LinkedHashMap<>();
        map().keySet().forEach(name -> children.put(name.toString(), get(name.toString())));
        return children;
    }

    /** Refuses any other child, which is most likely misspelt. */
    public Tree allowing(String... names) {
        for (String name : children().keySet()) {
            if (!List.of(names).contains(name)) {
                throw placed(Refusal.unknown("key", name, List.of(names)));
            }
        }
        return this;
    }

    public List<Tree> list() {
        if (!(value instanceof List<?> items)) {
            throw expected("a list");
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> new Tree(key + "[" + i + "]", items.get(i)))
                .toList();
    }

    public String text() {
        if (value == null || value instanceof Map || value instanceof List) {
            throw expected("a single value");
        }
        return value.toString();
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw expected("true or false");
        };
    }

    public long whole(long least, long most) {
        try {
            long number = new BigDecimal(text().replace("_", "")).longValueExact();
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw expected("a whole number");
        }
        throw expected("a whole number from " + least + " to " + most);
    }

    public long count() {
        return whole(0, Long.MAX_VALUE);
    }

    public double number(String expected, DoublePredicate valid) {
        try {
            double number = Double.parseDouble(text());
            if (Double.isFinite(number) && valid.test(number)) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Refused below, like a number out of range.
        }
        throw expected(expected);
    }

    public Duration duration() {
        if (text().equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = DURATION.matcher(text().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw expected("a time with its unit, such as 500ms, 1s, 5m, 1h or 90d");
        }
        long unitMs = switch (parts.group(2)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            default -> 86_400_000;
        };
        Duration duration = Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unitMs));
        if (duration.compareTo(LONGEST) > 0) {
            throw expected("a time of at most 100 years");
        }
        return duration;
    }

    public Refusal expected(String what) {
        if (value == null) {
            return refusal("is missing; expected " + what);
        }
        String found = isMap() ? "keys" : value instanceof List ? "a list" : Refusal.quote(value.toString());
        return refusal("expected " + what + ", found " + found);
    }

    public Refusal refusal(String cause) {
        return placed(new Refusal(cause));
    }

    public Refusal placed(Refusal refusal) {
        return key.isEmpty() ? refusal : refusal.at(key);
    }

    private Map<?, ?> map() {
        if (value == null) {
            return Map.of();
        }
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        throw expected("keys and values");
    }
}
