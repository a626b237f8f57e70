package dev.dewpoint.snapshot;

import dev.dewpoint.base.io.Tree;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Names that a config gained while its service ran. The records before {@code offsets} were read without them. */
public record Addition(
        Offsets offsets, List<String> types, List<String> relations, List<String> classes, List<String> tables) {

    public boolean isEmpty() {
        return Stream.of(types, relations, classes, tables).allMatch(List::isEmpty);
    }

    Map<String, Object> toMap() {
        return new TreeMap<>(Map.of(
                "offsets",
                offsets.toMap(),
                "nodes",
                types,
                "relations",
                relations,
                "classes",
                classes,
                "tables",
                tables));
    }

    static Addition read(Tree tree) {
        Function<String, List<String>> names =
                key -> tree.get(key).list().stream().map(Tree::text).toList();
        return new Addition(
                Offsets.read(tree.get("offsets")),
                names.apply("nodes"),
                names.apply("relations"),
                names.apply("classes"),
                names.apply("tables"));
    }
}
