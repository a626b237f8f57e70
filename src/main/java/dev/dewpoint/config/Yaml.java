package dev.dewpoint.config;

import dev.dewpoint.base.io.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Reads YAML into maps, lists and strings. Scalars stay as typed, so a class named 007 or 1.10 keeps its name. */
public final class Yaml {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_VALUES = 1_000_000;

    private int values;

    private Yaml() {}

    public static @Nullable Object parse(String text) {
        try {
            checkDepth(text);
            Optional<Node> root = new Compose(LoadSettings.builder().build()).composeString(text);
            return root.isPresent() ? new Yaml().plain(root.get(), 0) : null;
        } catch (MarkedYamlEngineException e) {
            // Its full message quotes the line, which may hold a secret.
            throw new Refusal("not valid YAML: " + e.getProblem()).at(line(e.getProblemMark()));
        } catch (YamlEngineException e) {
            throw new Refusal("not valid YAML: " + e.getMessage());
        }
    }

    /** Ahead of composing, which recurses without a limit. Aliases can nest further, and are checked later. */
    private static void checkDepth(String text) {
        int depth = 0;
        for (org.snakeyaml.engine.v2.events.Event event :
                new Parse(LoadSettings.builder().build()).parseString(text)) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw new Refusal("is nested too deeply").at(line(event.getStartMark()));
            }
        }
    }

    private @Nullable Object plain(Node node, int depth) {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new Refusal("is nested too deeply, or has too many values").at(line(node.getStartMark()));
        }
        if (node instanceof MappingNode mapping) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (NodeTuple entry : mapping.getValue()) {
                String place = line(entry.getKeyNode().getStartMark());
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw new Refusal("a key must be a name").at(place);
                }
                if (map.containsKey(key.getValue())) {
                    throw new Refusal("the key " + Refusal.quote(key.getValue()) + " appears twice").at(place);
                }
                map.put(key.getValue(), plain(entry.getValueNode(), depth + 1));
            }
            return map;
        }
        if (node instanceof SequenceNode sequence) {
            List<@Nullable Object> list = new ArrayList<>();
            sequence.getValue().forEach(item -> list.add(plain(item, depth + 1)));
            return list;
        }
        return node.getTag().equals(Tag.NULL) ? null : ((ScalarNode) node).getValue();
    }

    private static String line(Optional<Mark> mark) {
        return "line " + mark.map(at -> at.getLine() + 1).orElse(1);
    }
}
