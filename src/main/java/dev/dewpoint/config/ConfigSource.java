package dev.dewpoint.config;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A config as the user wrote it: a file, if any, with the command line's overrides on top. */
public final class ConfigSource {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,199}");

    private static final Pattern VARIABLE =
            Pattern.compile("DEWPOINT_(NAME|PARTITIONS|(CONDENSE|PUBLISH|HEALTH|KAFKA)_\\w+)");

    private final String origin;
    private final Map<String, Object> values;

    private ConfigSource(String origin, Map<String, Object> values) {
        this.origin = origin;
        this.values = values;
    }

    public static ConfigSource empty() {
        return new ConfigSource("config", new LinkedHashMap<>());
    }

    public static ConfigSource ofText(String origin, String yaml) {
        ConfigSource source = new ConfigSource(origin, new LinkedHashMap<>());
        return source.checking(() -> {
            source.values.putAll(mutable(new Tree("", Yaml.parse(yaml))));
            return source;
        });
    }

    static ConfigSource ofTree(String origin, Tree tree) {
        return new ConfigSource(origin, mutable(tree));
    }

    public static ConfigSource ofFile(Path file) {
        try {
            return ofText(file.toString(), Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new ConfigRefusal(file + ": is not UTF-8 text; expected a config in YAML");
        } catch (IOException e) {
            throw new ConfigRefusal(file + ": " + (Files.exists(file) ? "cannot be read" : "no such file"));
        }
    }

    /** Overrides the dotted {@code key}. A value in brackets or braces is YAML; any other is taken as it is. */
    public ConfigSource set(String key, String value) {
        return checking(() -> {
            // The names of Kafka's settings have dots of their own.
            List<String> path = List.of(key.split("\\.", key.startsWith("kafka.") ? 2 : -1));
            Map<String, Object> parent = values;
            for (String name : path.subList(0, path.size() - 1)) {
                Map<String, Object> child = mutable(new Tree(name, parent.get(name)));
                parent.put(name, child);
                parent = child;
            }
            boolean nested = !key.startsWith("kafka.") && (value.startsWith("[") || value.startsWith("{"));
            parent.put(path.get(path.size() - 1), nested ? requireNonNull(Yaml.parse(value)) : value);
            return this;
        });
    }

    /** Overrides keys by variables such as DEWPOINT_CONDENSE_MAX_NODES and DEWPOINT_KAFKA_SASL_PASSWORD. */
    public ConfigSource setFrom(Map<String, String> environment) {
        new TreeMap<>(environment).forEach((variable, value) -> {
            Matcher parts = VARIABLE.matcher(variable);
            if (parts.matches() && !value.isEmpty()) {
                String key = parts.group(1).toLowerCase(Locale.ROOT);
                set(key.startsWith("kafka") ? key.replace('_', '.') : key.replaceFirst("_", "."), value);
            }
        });
        return this;
    }

    /** A ratio from the command line. */
    public static double parseRatio(String text) {
        return new ConfigSource("--ratios", Map.of()).checking(() -> ratio(new Tree("", text)));
    }

    public boolean hasSchema() {
        return values.containsKey("nodes");
    }

    /** Fills in what is missing from the schema that an input carries. */
    public Config resolve(Schema carried) {
        values.putIfAbsent("name", "graph");
        if (hasSchema() || values.containsKey("relations") || values.containsKey("target")) {
            SchemaTree.write(carried).forEach(values::putIfAbsent);
            return resolve();
        }
        return checking(() -> read(root -> carried));
    }

    public Config resolve() {
        return checking(() -> read(SchemaTree::read));
    }

    private Config read(Function<Tree, Schema> schema) {
        Tree root = new Tree("", values)
                .allowing(
                        "name",
                        "nodes",
                        "relations",
                        "target",
                        "tables",
                        "condense",
                        "partitions",
                        "publish",
                        "health",
                        "kafka");
        Tree name = root.get("name");
        if (!NAME.matcher(name.text()).matches()) {
            throw name.expected("letters, digits, dots, dashes and underscores, as it names Kafka topics");
        }
        Tree publish = root.get("publish").allowing("interval", "members");
        Map<String, String> kafka = new LinkedHashMap<>();
        flatten("", root.get("kafka"), kafka);
        KafkaSecurity.expand(kafka);
        List<TableSpec> tables = TablesTree.read(root.get("tables"));
        Schema read = schema.apply(withWidths(root, tables));
        tables.forEach(table -> TablesTree.check(table, root.get("tables").get(table.name()), read));
        return new Config(
                name.text(),
                read,
                read.classes(),
                tables,
                condense(root.get("condense")
                        .allowing(
                                "ratio",
                                "method",
                                "seed",
                                "max_nodes",
                                "hops",
                                "clustering",
                                "alpha",
                                "delta",
                                "budget",
                                "encoder")),
                (int) root.get("partitions").or(1).whole(1, Config.MAX_PARTITIONS),
                new Config.Publish(
                        publish.get("interval").or("1s").duration(),
                        publish.get("members").or(false).flag()),
                root.get("health").allowing("stall").get("stall").or("5m").duration(),
                kafka);
    }

    /** A type that a table feeds need not repeat how many features that gives. */
    private static Tree withWidths(Tree root, List<TableSpec> tables) {
        Map<String, Object> nodes = mutable(root.get("nodes"));
        tables.stream()
                .flatMap(table -> Stream.ofNullable(table.node()))
                .filter(node -> nodes.containsKey(node.type()))
                .forEach(node -> {
                    Map<String, Object> type = mutable(new Tree("nodes." + node.type(), nodes.get(node.type())));
                    if (!type.containsKey("implicit")) {
                        type.putIfAbsent("features", node.width());
                    }
                    nodes.put(node.type(), type);
                });
        Map<String, Object> all = mutable(root);
        all.put("nodes", nodes);
        return new Tree("", all);
    }

    private static Config.Condense condense(Tree condense) {
        return new Config.Condense(
                ratio(condense.get("ratio").or("0.012")),
                MethodTree.read(condense),
                condense.get("seed").or(0).whole(Long.MIN_VALUE, Long.MAX_VALUE),
                condense.get("max_nodes").or(Config.Condense.UNCAPPED).whole(1, Long.MAX_VALUE));
    }

    private static double ratio(Tree value) {
        String text = value.text().strip();
        boolean percent = text.endsWith("%");
        try {
            BigDecimal number = new BigDecimal(
                    percent ? text.substring(0, text.length() - 1).strip() : text);
            double ratio = number.scaleByPowerOfTen(percent ? -2 : 0).doubleValue();
            if (ratio > 0 && ratio <= 1) {
                return ratio;
            }
        } catch (NumberFormatException e) {
            throw value.expected("a number such as 0.012 or 1.2%");
        }
        throw value.expected("a number above 0 and at most 1");
    }

    private static void flatten(String prefix, Tree tree, Map<String, String> into) {
        if (!tree.isAbsent() && !tree.isMap()) {
            // Said without the value, which may be a secret.
            throw tree.refusal("expected keys and values");
        }
        tree.children().forEach((name, child) -> {
            if (child.isMap()) {
                flatten(prefix + name + ".", child, into);
            } else if (child.value() instanceof List) {
                into.put(prefix + name, child.list().stream().map(Tree::text).collect(Collectors.joining(",")));
            } else {
                into.put(prefix + name, child.or("").text());
            }
        });
    }

    private static Map<String, Object> mutable(Tree tree) {
        Map<String, Object> copy = new LinkedHashMap<>();
        tree.children().forEach((name, child) -> copy.put(name, child.value()));
        return copy;
    }

    private <T> T checking(Supplier<T> step) {
        try {
            return step.get();
        } catch (Refusal e) {
            throw new ConfigRefusal(origin + ": " + e.getMessage());
        }
    }
}
