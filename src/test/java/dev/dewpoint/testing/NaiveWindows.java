package dev.dewpoint.testing;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The rules of time windows as docs/events.md gives them, applied to one record after another in the plainest way. */
public final class NaiveWindows {
    private final Schema schema;
    private final Map<String, Source> sources = new TreeMap<>();

    /** By the delete of each key. */
    private final Map<Event, Event> live = new LinkedHashMap<>();

    private final Map<List<String>, List<Event>> rows = new HashMap<>();

    /** Of edges, of nodes whether they exist or are waited for, and of held-out labels. */
    private final Map<Event, Due> dues = new HashMap<>();

    private record Due(Source source, long millis) {}

    private static final class Source {
        final List<Long> ahead = new ArrayList<>();
        long ttl;
        long events;
        Long watermark;
    }

    /** A table may feed one relation. */
    public NaiveWindows(Config config, List<InputRecord> records) {
        schema = config.schema();
        schema.types().forEach(type -> addSource("nodes/" + type.name(), type.ttlMillis()));
        schema.relations().forEach(relation -> addSource("relations/" + relation.name(), relation.ttlMillis()));
        config.tables()
                .forEach(table -> table.edges()
                        .forEach(edge -> addSource(
                                "tables/" + table.name(),
                                schema.relations()
                                        .get(schema.relationNames().indexOf(edge.relation()))
                                        .ttlMillis())));
        records.forEach(this::take);
    }

    /** The upserts that still count. */
    public List<Event> events() {
        return List.copyOf(live.values());
    }

    public Map<String, Long> watermarks() {
        return sources.entrySet().stream()
                .filter(source -> source.getValue().watermark != null)
                .collect(Collectors.toMap(Map.Entry::getKey, source -> source.getValue().watermark));
    }

    public static String sourceOf(Schema schema, Event event) {
        return event.untimed() instanceof Event.Node node
                ? "nodes/" + schema.type(node.type()).name()
                : event.untimed() instanceof Event.Edge edge
                        ? "relations/" + schema.relationNames().get(edge.relation())
                        : "labels";
    }

    private void addSource(String name, long ttl) {
        if (ttl > 0) {
            sources.computeIfAbsent(name, unused -> new Source()).ttl = ttl;
        }
    }

    private void take(InputRecord record) {
        List<Event> events = record.event() instanceof Event.TableTuple row ? row.events() : List.of(record.event());
        Source own = sources.get(
                record.event() instanceof Event.TableTuple row
                        ? "tables/" + row.table()
                        : sourceOf(schema, record.event()));
        if (own != null
                && !events.isEmpty()
                && events.get(0) instanceof Event.Timed timed
                && timed.millis() <= record.stamp() + TimeUnit.DAYS.toMillis(1)) {
            tick(own, Math.min(timed.millis(), record.stamp()));
            expire();
        }
        if (record.event() instanceof Event.TableTuple row) {
            Objects.requireNonNullElse(rows.put(List.of(row.table(), row.key()), events), List.<Event>of())
                    .forEach(old -> apply(old.undoing(), own));
        }
        events.forEach(event -> apply(event, own));
    }

    private static void tick(Source source, long time) {
        source.events++;
        source.ahead.add(time);
        Collections.sort(source.ahead);
        while (!source.ahead.isEmpty()) {
            long next = source.ahead.get(0);
            boolean small = source.watermark != null
                    && next - source.watermark <= (source.events < 1000 ? 3 * source.ttl : source.ttl / 4);
            if (!small && source.ahead.size() < Math.max(2, Math.min(1000, source.events / 100))) {
                break;
            }
            source.watermark = source.watermark == null ? next : Math.max(next, source.watermark);
            source.ahead.remove(0);
        }
    }

    private void expire() {
        List<Event> ended =
                dues.keySet().stream().filter(key -> hasPassed(dues.get(key))).toList();
        for (Event key : ended) {
            dues.remove(key);
            boolean existed = live.remove(key) != null;
            if (key instanceof Event.Node node) {
                live.entrySet().removeIf(entry -> {
                    boolean held = entry.getValue() instanceof Event.Label label && label.split() != Split.TRAIN;
                    boolean goes = endsOf(entry.getKey()).contains(node) && (existed || !held);
                    if (goes) {
                        dues.remove(entry.getKey());
                    }
                    return goes;
                });
            }
        }
    }

    private void apply(Event event, Source source) {
        Event key = event.undoing();
        Due due = source != null && event instanceof Event.Timed timed && !(key instanceof Event.Label)
                ? new Due(source, timed.millis() + source.ttl)
                : null;
        Event label = key instanceof Event.Node node && node.type() == schema.target()
                ? Event.Label.deleting(node.id())
                : null;
        if (event.delete() || (due != null && hasPassed(due))) {
            live.remove(key);
            dues.remove(key);
            if (key instanceof Event.Node node) {
                await(node, node, key);
                if (live.get(label) instanceof Event.Label held && held.split() != Split.TRAIN) {
                    await(label, node, key);
                }
            }
            return;
        }
        live.put(key, event.untimed());
        dues.remove(label);
        dues.compute(key, (unused, old) -> due);
        boolean held = event.untimed() instanceof Event.Label own && own.split() != Split.TRAIN;
        endsOf(key).stream().filter(end -> !live.containsKey(end)).forEach(end -> await(held ? key : end, end, event));
    }

    private void await(Event key, Event.Node node, Event naming) {
        Source source = sources.get(sourceOf(schema, node));
        dues.remove(key);
        if (source != null && source.watermark != null) {
            long from =
                    naming instanceof Event.Timed timed ? Math.max(source.watermark, timed.millis()) : source.watermark;
            dues.put(key, new Due(source, from + source.ttl));
        }
    }

    /** The keys of the nodes that an edge or a label names. */
    private List<Event.Node> endsOf(Event key) {
        BiFunction<Integer, String, Event.Node> node = (type, id) -> new Event.Node(type, id, Packed.EMPTY, true);
        if (key instanceof Event.Edge edge) {
            Schema.Relation relation = schema.relations().get(edge.relation());
            return List.of(node.apply(relation.from(), edge.src()), node.apply(relation.to(), edge.dst()));
        }
        return key instanceof Event.Label label ? List.of(node.apply(schema.target(), label.id())) : List.of();
    }

    private static boolean hasPassed(Due due) {
        return due.source().watermark != null && due.millis() <= due.source().watermark;
    }
}
