package dev.dewpoint.input;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.input.events.Unreadable;
import dev.dewpoint.input.tables.Draft;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Guesses a schema from events. What they do not say is which types a relation joins, and which has the labels. */
public final class EventGuesser {
    private static final int MAX_EVENTS = 3_000_000;

    /** Of each end of a relation, and of the labels. */
    private static final int MAX_IDS = 10_000;

    private final Draft draft = new Draft();
    private final Map<String, Set<String>> idsByType = new LinkedHashMap<>();
    private final Map<String, Integer> widths = new HashMap<>();
    private final Set<String> sparseTypes = new HashSet<>();
    private final Map<String, List<Set<String>>> endsByRelation = new LinkedHashMap<>();
    private final Set<String> labelled = new HashSet<>();
    private final Set<String> classes = new TreeSet<>();
    private @Nullable String labelledType;
    private boolean multilabel;
    private long events;

    private EventGuesser() {}

    public static Draft guess(Input input, Progress progress) throws IOException {
        record Block(List<Tree> events) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                try {
                    events.add(Tree.parseJson(bytes, from, to - from));
                } catch (RuntimeException | StackOverflowError e) {
                    throw Unreadable.refusal(e);
                }
            }
        }
        EventGuesser guesser = new EventGuesser();
        try {
            input.readLines(
                    () -> new Block(new ArrayList<>()),
                    block -> block.events().forEach(guesser::add),
                    bad -> {},
                    "Reading",
                    progress);
        } catch (CancellationException e) {
            guesser.draft.because("only the first " + MAX_EVENTS
                    + " events were read, so later types, relations and classes are missing");
        }
        return guesser.describe();
    }

    private void add(Tree event) {
        if (++events > MAX_EVENTS) {
            throw new CancellationException();
        }
        try {
            switch (event.get("op").or("").text().equals("delete")
                    ? ""
                    : event.get("kind").text()) {
                case "node" -> addNode(event.get("type").text(), event.get("id").text(), event.get("features"));
                case "edge" -> {
                    List<String> ids =
                            List.of(event.get("src").text(), event.get("dst").text());
                    List<Set<String>> ends = endsByRelation.computeIfAbsent(
                            event.get("relation").text(), name -> List.of(new HashSet<>(), new HashSet<>()));
                    IntStream.range(0, 2).forEach(end -> keep(ids.get(end), ends.get(end)));
                }
                case "label" -> {
                    Tree label = event.get("label");
                    multilabel |= label.value() instanceof List;
                    (label.value() instanceof List ? label.list() : List.of(label))
                            .forEach(name -> classes.add(name.text()));
                    keep(event.get("id").text(), labelled);
                    labelledType = event.get("type").isAbsent()
                            ? labelledType
                            : event.get("type").text();
                }
                default -> {}
            }
        } catch (Refusal e) {
            // A bad event says nothing of the schema.
        }
    }

    private void addNode(String type, String id, Tree features) {
        int width = features.isMap()
                ? features.get("indices").list().stream()
                        .mapToInt(index -> (int) index.whole(0, Schema.MAX_WIDTH - 1) + 1)
                        .max()
                        .orElse(1)
                : features.or(List.of()).list().size();
        idsByType.computeIfAbsent(type, name -> new HashSet<>()).add(id);
        widths.merge(type, width, Math::max);
        if (features.isMap()) {
            sparseTypes.add(type);
        }
    }

    private Draft describe() {
        if (classes.isEmpty()) {
            throw new Refusal("found no label among the events, so there is no target to guess");
        }
        idsByType
                .keySet()
                .forEach(type -> draft.nodes.put(
                        type,
                        "{features: " + widths.get(type) + "}"
                                + (sparseTypes.contains(type)
                                        ? draft.because(type + " is as wide as its highest index needs")
                                        : "")));
        endsByRelation.forEach((relation, ends) -> {
            String from = typeOf(ends.get(0), relation + "_src");
            String to = typeOf(ends.get(1), relation + "_dst");
            draft.relations.put(
                    relation,
                    "{from: " + Draft.quoted(from) + ", to: " + Draft.quoted(to) + "}"
                            + draft.because("by its ids, " + relation + " leads from " + from + " to " + to));
        });
        String target = labelledType == null ? typeOf(labelled, "labelled") : labelledType;
        draft.nodes.putIfAbsent(target, "{implicit: true}");
        draft.target.addAll(List.of(
                "type: " + Draft.quoted(target)
                        + (labelledType == null ? draft.because("by their ids, the labels belong to " + target) : ""),
                "classes: " + Draft.listed(classes),
                "multilabel: " + multilabel));
        return draft;
    }

    /** The type that has the most of these ids or, among equals, the smallest. Where none has any, an implicit one. */
    private String typeOf(Set<String> ids, String fallback) {
        Function<String, Long> hits = type -> ids.stream()
                .filter(requireNonNull(idsByType.get(type))::contains)
                .count();
        String best = idsByType.keySet().stream()
                .filter(type -> hits.apply(type) > 0)
                .max(Comparator.comparing(hits)
                        .thenComparing(
                                type -> -requireNonNull(idsByType.get(type)).size()))
                .orElse(fallback);
        idsByType.putIfAbsent(best, ids);
        draft.nodes.putIfAbsent(best, "{implicit: true}");
        return best;
    }

    private static void keep(String id, Set<String> ids) {
        if (ids.size() < MAX_IDS) {
            ids.add(id);
        }
    }
}
