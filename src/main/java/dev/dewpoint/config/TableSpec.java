package dev.dewpoint.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a tuple of one of the user's tables becomes a node, edges and a label.
 *
 * @param file a glob for the names of its files
 * @param header the names of the columns, for files that lack them
 * @param key the columns that tell its tuples apart, and give a node or label its id
 * @param blanks the texts that mean no value, beside the empty one
 * @param written as the user wrote it
 */
public record TableSpec(
        String name,
        String file,
        List<String> header,
        @Nullable String topic,
        List<String> key,
        @Nullable String time,
        Map<String, Column> columns,
        Set<String> blanks,
        @Nullable NodeRule node,
        List<EdgeRule> edges,
        @Nullable LabelRule label,
        Object written) {
    public static final List<String> USUAL_BLANKS = List.of("NULL", "\\N");

    /**
     * What the fields of a column do not say of themselves. An empty text is for "not given".
     *
     * @param split parts the items of a list
     * @param scale of a decimal that comes as Base64; negative where it does not
     * @param unit of a time that is a number
     */
    public record Column(String split, String decimal, String order, int scale, String unit, boolean optional) {
        public static final Column PLAIN = new Column("", "", "", -1, "", false);
        public static final String DAY_FIRST = "day-first";
        public static final String MONTH_FIRST = "month-first";
        public static final List<String> UNITS = List.of("days", "seconds", "millis", "micros", "nanos");
    }

    public record NodeRule(String type, List<Feature> features) {
        public int width() {
            return features.stream().mapToInt(Feature::width).sum();
        }
    }

    /** A number or date becomes {@code (value - minus) / over}, and 0 where it is blank. */
    public record Feature(Kind kind, String column, int width, double minus, double over) {
        public enum Kind {
            NUMBER,
            DATE,
            VECTOR,
            CATEGORY,
            WORDS;

            public String spelling() {
                return name().toLowerCase(Locale.ROOT);
            }
        }
    }

    public record EdgeRule(String relation, List<String> src, List<String> dst) {}

    /**
     * Which field gives the class.
     *
     * @param values other spellings of classes
     * @param others the class of any further value; empty where that leaves the node unlabelled
     * @param shares of training, validation and test nodes, unless {@code splitColumn} says which a node is
     */
    public record LabelRule(
            String column,
            Map<String, String> values,
            String others,
            List<Double> shares,
            @Nullable String splitColumn) {}

    /** Whether the user has said which texts mean no value. */
    public boolean listsBlanks() {
        return written instanceof Map<?, ?> keys && keys.containsKey("blank");
    }

    public Column column(String name) {
        return columns.getOrDefault(name, Column.PLAIN);
    }

    /** Every column that the mapping reads, with the key first. */
    public List<String> neededColumns() {
        List<@Nullable String> names = new ArrayList<>(key);
        names.add(time);
        Stream.ofNullable(node).forEach(rule -> rule.features().forEach(feature -> names.add(feature.column())));
        edges.forEach(edge -> Stream.of(edge.src(), edge.dst()).forEach(names::addAll));
        Stream.ofNullable(label).forEach(rule -> Collections.addAll(names, rule.column(), rule.splitColumn()));
        return names.stream().filter(Objects::nonNull).distinct().toList();
    }
}
