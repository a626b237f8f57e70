package dev.dewpoint.config;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code tables} key of a config. */
public final class TablesTree {
    private static final List<String> KINDS = Arrays.stream(TableSpec.Feature.Kind.values())
            .map(TableSpec.Feature.Kind::spelling)
            .toList();
    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    private TablesTree() {}

    public static List<TableSpec> read(Tree tables) {
        return tables.children().entrySet().stream()
                .map(table -> table(table.getKey(), table.getValue()))
                .toList();
    }

    /** Per node type that a table feeds, what its columns of {@code x} are. */
    public static Map<String, Object> featureNames(List<TableSpec> tables) {
        Map<String, Object> byType = new TreeMap<>();
        tables.stream().flatMap(table -> Stream.ofNullable(table.node())).forEach(node -> {
            List<Object> ranges = new ArrayList<>();
            int start = 0;
            for (TableSpec.Feature feature : node.features()) {
                ranges.add(new TreeMap<>(Map.of(
                        "name",
                        feature.column(),
                        "encoding",
                        feature.kind().spelling(),
                        "start",
                        start,
                        "width",
                        feature.width())));
                start += feature.width();
            }
            byType.putIfAbsent(node.type(), ranges);
        });
        return byType;
    }

    /** Refuses a mapping that does not fit the schema. */
    static void check(TableSpec table, Tree place, Schema schema) {
        List<Long> ttls = new ArrayList<>();
        if (table.node() != null) {
            Schema.NodeType type =
                    schema.type(SchemaTree.typeIndex(place.get("node").get("type"), schema.typeNames()));
            if (type.implicit() || type.features() != table.node().width()) {
                throw place.get("node")
                        .refusal(
                                type.implicit()
                                        ? "the type " + type.name() + " is implicit, and takes no rows"
                                        : "has " + table.node().width() + " features, but nodes." + type.name()
                                                + " says " + type.features());
            }
            ttls.add(type.ttlMillis());
        }
        for (TableSpec.EdgeRule edge : table.edges()) {
            int relation = schema.relationNames().indexOf(edge.relation());
            if (relation < 0) {
                throw place.get("edges").placed(Refusal.unknown("relation", edge.relation(), schema.relationNames()));
            }
            ttls.add(schema.relations().get(relation).ttlMillis());
        }
        if (table.time() == null && ttls.stream().anyMatch(ttl -> ttl > 0)) {
            throw place.get("time").expected("the column of its event time, as it feeds something with a ttl");
        }
        if (table.label() != null) {
            checkLabel(table, table.label(), place.get("label"), schema);
        }
    }

    private static void checkLabel(TableSpec table, TableSpec.LabelRule label, Tree place, Schema schema) {
        if (table.node() != null && !table.node().type().equals(schema.targetName())) {
            throw place.refusal("labels belong to the type " + schema.targetName() + ", not "
                    + table.node().type());
        }
        Stream.concat(label.values().values().stream(), Stream.of(label.others()))
                .filter(name -> !name.isEmpty() && !schema.classes().contains(name))
                .forEach(name -> {
                    throw place.placed(Refusal.unknown("class", name, schema.classes()));
                });
    }

    private static TableSpec table(String name, Tree tree) {
        tree.allowing("file", "header", "topic", "key", "time", "columns", "blank", "node", "edges", "label");
        List<String> key = names(tree.get("key"));
        List<TableSpec.EdgeRule> edges = tree.get("edges").or(List.of()).list().stream()
                .map(edge -> edge(edge, key))
                .toList();
        TableSpec.NodeRule node = tree.get("node").isAbsent() ? null : node(tree.get("node"));
        TableSpec.LabelRule label = tree.get("label").isAbsent() ? null : label(tree.get("label"));
        if (node == null && label == null && edges.isEmpty()) {
            throw tree.refusal("needs a node, edges or a label");
        }
        if (key.isEmpty() && (node != null || label != null)) {
            throw tree.get("key").expected("the column with the node's id");
        }
        if (!tree.get("topic").isAbsent()
                && !TOPIC.matcher(tree.get("topic").text()).matches()) {
            throw tree.get("topic").expected("the name of a Kafka topic");
        }
        Map<String, TableSpec.Column> columns = new LinkedHashMap<>();
        tree.get("columns").children().forEach((column, about) -> columns.put(column, column(about)));
        TableSpec table = new TableSpec(
                SchemaTree.checked(name, tree),
                tree.get("file").or("").text(),
                header(tree.get("header")),
                optional(tree.get("topic")),
                key.isEmpty()
                        ? edges.stream()
                                .flatMap(edge -> Stream.of(edge.src(), edge.dst()))
                                .flatMap(List::stream)
                                .distinct()
                                .toList()
                        : key,
                optional(tree.get("time")),
                columns,
                blanks(tree.get("blank")),
                node,
                edges,
                label,
                requireNonNull(tree.value()));
        tree.get("columns").allowing(table.neededColumns().toArray(String[]::new));
        return table;
    }

    private static List<String> header(Tree tree) {
        if (!tree.isAbsent() && !(tree.value() instanceof List)) {
            throw tree.expected("a list of the columns' names, for files that lack them");
        }
        return names(tree);
    }

    /** To YAML, a NULL without quotes is no text. */
    private static Set<String> blanks(Tree tree) {
        return tree.value() instanceof List
                ? tree.list().stream().map(blank -> blank.or("NULL").text()).collect(Collectors.toUnmodifiableSet())
                : Set.copyOf(names(tree.or(TableSpec.USUAL_BLANKS)));
    }

    private static TableSpec.Column column(Tree tree) {
        tree.allowing("split", "decimal", "order", "scale", "unit", "optional");
        return new TableSpec.Column(
                tree.get("split").or("").text(),
                oneOf(tree.get("decimal"), List.of(".", ",")),
                oneOf(tree.get("order"), List.of(TableSpec.Column.DAY_FIRST, TableSpec.Column.MONTH_FIRST)),
                tree.get("scale").isAbsent() ? -1 : (int) tree.get("scale").whole(0, 1000),
                oneOf(tree.get("unit"), TableSpec.Column.UNITS),
                tree.get("optional").or(false).flag());
    }

    private static TableSpec.NodeRule node(Tree tree) {
        tree.allowing("type", "features");
        List<TableSpec.Feature> features = tree.get("features").or(List.of()).list().stream()
                .map(TablesTree::feature)
                .toList();
        if (features.stream().mapToLong(TableSpec.Feature::width).sum() > Schema.MAX_WIDTH) {
            throw tree.get("features").refusal("are wider than the limit of " + Schema.MAX_WIDTH);
        }
        return new TableSpec.NodeRule(tree.get("type").text(), features);
    }

    private static TableSpec.Feature feature(Tree tree) {
        String kind = KINDS.stream()
                .filter(name -> !tree.get(name).isAbsent())
                .findFirst()
                .orElseThrow(() -> tree.refusal("needs one of these, with a column: " + String.join(", ", KINDS)));
        int width = switch (kind) {
            case "number", "date" -> {
                tree.allowing(kind, "minus", "over");
                yield 1;
            }
            case "vector" -> width(tree.allowing(kind, "width").get("width"));
            default -> width(tree.allowing(kind, "width").get("width").or(kind.equals("words") ? 256 : 32));
        };
        return new TableSpec.Feature(
                TableSpec.Feature.Kind.values()[KINDS.indexOf(kind)],
                tree.get(kind).text(),
                width,
                tree.get("minus").or(0).number("a number", any -> true),
                tree.get("over").or(1).number("a number above 0", over -> over > 0));
    }

    private static TableSpec.EdgeRule edge(Tree tree, List<String> key) {
        tree.allowing("relation", "src", "dst");
        List<String> src = names(tree.get("src").or(key));
        List<String> dst = names(tree.get("dst").or(key));
        if (src.isEmpty() || dst.isEmpty() || src.equals(dst)) {
            throw tree.refusal("needs the columns src and dst; the table's key may stand in for one");
        }
        return new TableSpec.EdgeRule(tree.get("relation").text(), src, dst);
    }

    private static TableSpec.LabelRule label(Tree tree) {
        tree.allowing("column", "values", "others", "split");
        Map<String, String> values = new LinkedHashMap<>();
        tree.get("values").children().forEach((value, name) -> values.put(value, name.text()));
        Tree split = tree.get("split").or(Map.of("train", 1));
        List<Double> shares = split.isMap()
                ? Stream.of("train", "val", "test")
                        .map(part -> split.allowing("train", "val", "test")
                                .get(part)
                                .or(0)
                                .number("a share from 0 to 1", share -> share >= 0))
                        .toList()
                : List.of();
        if (split.isMap()
                && Math.abs(shares.stream().mapToDouble(share -> share).sum() - 1) > 1e-6) {
            throw split.refusal("the shares must add up to 1");
        }
        return new TableSpec.LabelRule(
                tree.get("column").text(),
                values,
                tree.get("others").or("").text(),
                shares,
                split.isMap() ? null : split.text());
    }

    private static int width(Tree tree) {
        return (int) tree.whole(1, Schema.MAX_WIDTH);
    }

    /** One name, or a list of them. */
    private static List<String> names(Tree tree) {
        return tree.isAbsent()
                ? List.of()
                : tree.value() instanceof List
                        ? tree.list().stream().map(Tree::text).toList()
                        : List.of(tree.text());
    }

    private static @Nullable String optional(Tree tree) {
        return tree.isAbsent() ? null : tree.text();
    }

    private static String oneOf(Tree tree, List<String> allowed) {
        if (!tree.isAbsent() && !allowed.contains(tree.text())) {
            throw tree.expected("one of " + allowed.stream().map(Refusal::quote).collect(Collectors.joining(", ")));
        }
        return tree.or("").text();
    }
}
