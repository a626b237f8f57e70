package dev.dewpoint.base.graph;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A schema as the {@code nodes}, {@code relations} and {@code target} keys of a config. */
public final class SchemaTree {
    private SchemaTree() {}

    public static Schema read(Tree root) {
        List<Schema.NodeType> types = new ArrayList<>();
        root.get("nodes").children().forEach((name, node) -> types.add(type(name, node)));
        if (types.isEmpty()) {
            throw root.get("nodes").refusal("name at least one node type");
        }
        List<String> typeNames = types.stream().map(Schema.NodeType::name).toList();

        List<Schema.Relation> relations = new ArrayList<>();
        Map<String, Tree> declared = root.get("relations").children();
        declared.forEach((name, relation) -> {
            relation.allowing("from", "to", "reverse", "ttl");
            boolean reverse = relation.get("reverse").or(true).flag();
            if (reverse && declared.containsKey(Schema.REVERSE_PREFIX + name)) {
                throw relation.refusal(
                        "yields rev_" + name + ", which is declared too; remove that, or set reverse: false");
            }
            int from = typeIndex(relation.get("from"), typeNames);
            relations.add(new Schema.Relation(
                    checked(name, relation),
                    from,
                    typeIndex(relation.get("to"), typeNames),
                    reverse,
                    ttlMillis(relation)));
        });

        Tree target = root.get("target").allowing("type", "classes", "multilabel");
        return new Schema(
                List.copyOf(types),
                List.copyOf(relations),
                typeIndex(target.get("type"), typeNames),
                classes(target.get("classes")),
                target.get("multilabel").or(false).flag());
    }

    public static Map<String, Object> write(Schema schema) {
        Map<String, Object> nodes = new LinkedHashMap<>();
        for (Schema.NodeType type : schema.types()) {
            nodes.put(
                    type.name(),
                    withTtl(
                            type.implicit() ? Map.of("implicit", true) : Map.of("features", type.features()),
                            type.ttlMillis()));
        }
        Map<String, Object> relations = new LinkedHashMap<>();
        for (Schema.Relation relation : schema.relations()) {
            String from = schema.type(relation.from()).name();
            String to = schema.type(relation.to()).name();
            relations.put(
                    relation.name(),
                    withTtl(Map.of("from", from, "to", to, "reverse", relation.reverse()), relation.ttlMillis()));
        }
        Map<String, Object> target =
                Map.of("type", schema.targetName(), "classes", schema.classes(), "multilabel", schema.multilabel());
        return new TreeMap<>(Map.of("nodes", nodes, "relations", relations, "target", new TreeMap<>(target)));
    }

    public static List<String> classes(Tree list) {
        Set<String> classes = new LinkedHashSet<>();
        for (Tree name : list.list()) {
            if (!classes.add(name.text())) {
                throw name.refusal("the class " + Refusal.quote(name.text()) + " is listed twice");
            }
        }
        if (classes.isEmpty() || classes.size() > Schema.MAX_CLASSES) {
            throw list.refusal("list from 1 to " + Schema.MAX_CLASSES + " classes");
        }
        return List.copyOf(classes);
    }

    public static int typeIndex(Tree name, List<String> typeNames) {
        int index = typeNames.indexOf(name.text());
        if (index < 0) {
            throw name.placed(Refusal.unknown("node type", name.text(), typeNames));
        }
        return index;
    }

    /** A slash separates the parts of a tensor's name, so no part may hold one. */
    public static String checked(String name, Tree place) {
        if (name.isEmpty() || name.chars().anyMatch(c -> c == '/' || Character.isISOControl(c))) {
            throw place.refusal("a name may not be empty, or hold a slash or a control character");
        }
        return name;
    }

    private static Schema.NodeType type(String name, Tree node) {
        node.allowing("features", "implicit", "ttl");
        int features = (int) node.get("features").or(0).whole(0, Schema.MAX_WIDTH);
        boolean implicit = node.get("implicit").or(false).flag();
        if (implicit && (features > 0 || ttlMillis(node) > 0)) {
            throw node.refusal("an implicit type has no features, and no ttl but that of its edges");
        }
        return new Schema.NodeType(checked(name, node), features, implicit, ttlMillis(node));
    }

    private static long ttlMillis(Tree owner) {
        Tree ttl = owner.get("ttl");
        if (!ttl.isAbsent() && ttl.duration().isZero()) {
            throw ttl.expected("a time above 0");
        }
        return ttl.or(0).duration().toMillis();
    }

    private static Map<String, Object> withTtl(Map<String, Object> keys, long ttlMillis) {
        Map<String, Object> all = new TreeMap<>(keys);
        if (ttlMillis > 0) {
            all.put("ttl", ttlMillis + "ms");
        }
        return all;
    }
}
