package dev.dewpoint.input.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The names in an HGB set's {@code info.dat}, which its loader does without. What has none is named by its number. */
final class HgbNames {
    private static final String FILE = "info.dat";

    private final Map<Integer, String> types = new HashMap<>();
    private final Map<Integer, String> links = new HashMap<>();
    private final Map<List<Integer>, String> classes = new HashMap<>();

    HgbNames(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "") : "";
        try {
            if (text.stripLeading().startsWith("{")) {
                readJson(Tree.parseJson(text));
            } else {
                readSections(text);
            }
        } catch (Refusal e) {
            throw e.at(FILE);
        }
    }

    Set<Integer> typeKeys() {
        return types.keySet();
    }

    String type(int key) {
        return SchemaTree.checked(types.getOrDefault(key, Integer.toString(key)), new Tree(FILE, key));
    }

    String link(int key) {
        return links.getOrDefault(key, Integer.toString(key)).replaceAll("[^\\p{L}\\p{N}]+", "_");
    }

    /** In the order of their numbers. Without names, they run from 0 to the highest that is {@code used}. */
    Map<Integer, String> classes(int type, IntStream used) {
        Map<Integer, String> named = new TreeMap<>();
        classes.forEach((key, name) -> named.putAll(key.get(0) == type ? Map.of(key.get(1), name) : Map.of()));
        (named.isEmpty() ? IntStream.rangeClosed(0, used.max().orElse(0)) : used)
                .forEach(key -> named.computeIfAbsent(key, Object::toString));
        return named;
    }

    private void readJson(Tree info) {
        info.get("node.dat").get("node type").children().forEach((key, name) -> types.put(number(key), name.text()));
        info.get("link.dat")
                .get("link type")
                .children()
                .forEach((key, link) ->
                        links.put(number(key), link.get("meaning").or(key).text()));
        info.get("label.dat")
                .get("node type")
                .children()
                .forEach((type, own) -> own.children()
                        .forEach((key, name) -> classes.put(List.of(number(type), number(key)), name.text())));
    }

    /** Freebase has sections of tab-separated lines, each under its own heading. */
    private void readSections(String text) {
        String heading = "";
        for (String line : text.lines().toList()) {
            String[] fields = line.strip().split("\t+", -1);
            if (!fields[0].matches("\\d+")) {
                heading = String.join(" ", fields);
            } else if (heading.equals("TYPE MEANING") && fields.length == 2) {
                types.put(number(fields[0]), fields[1]);
            } else if (heading.equals("LINK START END MEANING") && fields.length == 4) {
                links.put(number(fields[0]), fields[3]);
            } else if (heading.equals("TYPE CLASS MEANING") && fields.length == 3) {
                classes.put(List.of(number(fields[0]), number(fields[1])), fields[2]);
            }
        }
    }

    private static int number(String key) {
        return (int) new Tree("a key", key).whole(0, Integer.MAX_VALUE);
    }
}
