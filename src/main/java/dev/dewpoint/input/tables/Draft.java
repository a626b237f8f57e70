package dev.dewpoint.input.tables;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A config as it is being guessed, with the reason for each guess. It becomes YAML in which no name can be misread. */
public final class Draft {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null|true|false)$)[A-Za-z_][\\w.-]*( [\\w.-]+)*");

    public final Map<String, String> nodes = new LinkedHashMap<>();
    public final Map<String, String> relations = new LinkedHashMap<>();
    public final List<String> target = new ArrayList<>();
    public final List<String> tables = new ArrayList<>();
    public final List<String> guesses = new ArrayList<>();

    /** Of an input that carries its schema, where nothing is guessed. */
    public static Draft of(Schema schema) {
        Draft draft = new Draft();
        schema.types().forEach(type -> draft.nodes.put(type.name(), "{features: " + type.features() + "}"));
        schema.relations()
                .forEach(relation -> draft.relations.put(
                        relation.name(),
                        "{from: " + quoted(schema.type(relation.from()).name()) + ", to: "
                                + quoted(schema.type(relation.to()).name())
                                + (relation.reverse() ? "}" : ", reverse: false}")));
        draft.target.addAll(List.of(
                "type: " + quoted(schema.targetName()),
                "classes: " + listed(schema.classes()),
                "multilabel: " + schema.multilabel()));
        return draft;
    }

    /** A text as a YAML scalar. */
    public static String quoted(String text) {
        return PLAIN.matcher(text).matches() ? text : Tree.toJson(text).replaceAll("[\\x7f-\\x9f\\u2028\\u2029]", " ");
    }

    public static String listed(Collection<String> texts) {
        return texts.stream().map(Draft::quoted).collect(Collectors.joining(", ", "[", "]"));
    }

    /** A name for a type, a relation or a topic. */
    public static String identifier(String text) {
        String name =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceAll("^_|_$", "");
        return name.isEmpty() ? "unnamed" : name;
    }

    /** Notes a guess, and returns it as a comment. */
    public String because(String guess) {
        guesses.add(guess.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " "));
        return "  # " + guesses.get(guesses.size() - 1);
    }

    public String toYaml(String name) {
        List<String> lines = new ArrayList<>(List.of(
                "# Guessed from a sample. Check each line that has a comment.", "name: " + identifier(name), "nodes:"));
        nodes.forEach((type, rest) -> lines.add("  " + quoted(type) + ": " + rest));
        lines.add(relations.isEmpty() ? "relations: {}" : "relations:");
        relations.forEach((relation, rest) -> lines.add("  " + quoted(relation) + ": " + rest));
        lines.add("target:");
        target.forEach(line -> lines.add("  " + line));
        lines.addAll(List.of("condense:", "  ratio: 0.012  # Rows per node. A small graph needs more."));
        lines.addAll(tables.isEmpty() ? List.of() : List.of("tables:"));
        tables.forEach(line -> lines.add("  " + line));
        return String.join("\n", lines) + "\n";
    }
}
