package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.TupleValues;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the node, edges and label of a tuple from its values. */
public final class TupleAssembler {
    /** Two lists in one edge give every pair, so a small record could fill any heap. */
    private static final int MAX_EDGES = 1_000_000;

    private static final int MAX_ID_CHARS_OF_EDGES = 128_000_000;

    private final TableSpec table;
    private final List<String> columns;
    private final List<IdColumn> idColumns = new ArrayList<>();
    private final int[] key;
    private final int type;
    private final List<Link> links = new ArrayList<>();

    /** A column that gives an id per item or, if not {@code listed}, at most one. */
    public record IdColumn(String name, boolean listed) {}

    /** {@code idPrefix} is empty where the two ends already tell this tuple's edges from all others. */
    private record Link(int relation, int[] src, int[] dst, String idPrefix) {}

    public TupleAssembler(TableSpec table, Config config) {
        this.table = table;
        columns = table.neededColumns();
        key = register(table.key(), false);
        type = table.node() == null
                ? -1
                : config.schema().typeNames().indexOf(table.node().type());
        for (TableSpec.EdgeRule edge : table.edges()) {
            links.add(new Link(
                    config.schema().relationNames().indexOf(edge.relation()),
                    register(edge.src(), edge.src().size() == 1),
                    register(edge.dst(), edge.dst().size() == 1),
                    needsIds(edge, config) ? table.name() + "/" + links.size() + "/" : ""));
        }
    }

    /** In the order of {@link TupleValues#ids}, with the key's first. */
    public List<IdColumn> idColumns() {
        return idColumns;
    }

    /** Null where a part of it is blank. It needs only the ids of the key's columns. */
    public @Nullable String keyOf(List<List<String>> ids) {
        return joined(key, ids);
    }

    /** Several parts are joined by a bar, which is escaped within them. */
    public static String join(List<String> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : String.join(
                        "|",
                        parts.stream()
                                .map(part -> part.replace("\\", "\\\\").replace("|", "\\|"))
                                .toList());
    }

    /** For a column that an update has left out, and that nothing stands in for. */
    public static Refusal lacksValue(String column) {
        return new Refusal("Debezium left out this unchanged value, and no earlier record of the row's key has it;"
                        + " snapshot the table again, or set REPLICA IDENTITY FULL on it")
                .at(column);
    }

    /** A blank foreign key gives no edge, and a blank label the delete of one. */
    public Event.TableTuple assemble(String id, TupleValues values, Event.Origin origin) {
        List<Event> events = new ArrayList<>();
        if (type >= 0) {
            events.add(new Event.Node(type, id, values.features(), false));
        }
        for (Link link : links) {
            addEdges(link, id, values.ids(), events);
        }
        if (table.label() != null) {
            events.add(
                    values.classes().length == 0 || values.split() == null
                            ? Event.Label.deleting(id)
                            : new Event.Label(id, values.classes(), values.split(), false));
        }
        Long millis = values.millis();
        if (millis != null) {
            events.replaceAll(event -> new Event.Timed(event, millis));
        }
        return new Event.TableTuple(table.name(), id, origin, events);
    }

    /** {@code given}, but with what {@code stored} took from the {@code unchanged} columns. */
    TupleValues completed(TupleValues given, TupleValues stored, BitSet unchanged) {
        Predicate<@Nullable String> kept = name -> name != null && unchanged.get(columns.indexOf(name));
        TableSpec.LabelRule label = table.label();
        boolean splitKept = label != null
                && (label.splitColumn() == null ? table.key().stream().anyMatch(kept) : kept.test(label.splitColumn()));
        return new TupleValues(
                IntStream.range(0, idColumns.size())
                        .mapToObj(at -> (kept.test(idColumns.get(at).name()) ? stored : given)
                                .ids()
                                .get(at))
                        .toList(),
                table.node() == null ? Packed.EMPTY : features(table.node(), given, stored, kept),
                (label != null && kept.test(label.column()) ? stored : given).classes(),
                (splitKept ? stored : given).split(),
                (kept.test(table.time()) ? stored : given).millis());
    }

    private static float[] features(
            TableSpec.NodeRule node, TupleValues given, TupleValues stored, Predicate<@Nullable String> kept) {
        float[] merged = Packed.unpack(given.features(), node.width()).clone();
        float[] old = Packed.unpack(stored.features(), node.width());
        int start = 0;
        for (TableSpec.Feature feature : node.features()) {
            if (kept.test(feature.column())) {
                System.arraycopy(old, start, merged, start, feature.width());
            }
            start += feature.width();
        }
        return Packed.of(merged, 0, merged.length);
    }

    private void addEdges(Link link, String tupleId, List<List<String>> ids, List<Event> events) {
        List<String> sources = ends(link.src(), ids);
        List<String> destinations = ends(link.dst(), ids);
        String id = link.idPrefix().isEmpty() ? "" : Event.checkedId(link.idPrefix() + tupleId, "key");
        long count = (long) sources.size() * destinations.size();
        if (count > MAX_EDGES) {
            throw new Refusal("the row gives more than " + MAX_EDGES + " edges of one relation");
        }
        if (count > 1
                && chars(sources) * destinations.size() + chars(destinations) * sources.size() + count * id.length()
                        > MAX_ID_CHARS_OF_EDGES) {
            throw new Refusal(
                    "the row's edges of one relation have more than " + MAX_ID_CHARS_OF_EDGES + " characters of ids");
        }
        for (String src : sources) {
            for (String dst : destinations) {
                events.add(new Event.Edge(link.relation(), src, dst, id, false));
            }
        }
    }

    private List<String> ends(int[] end, List<List<String>> ids) {
        if (end.length > 1) {
            return Stream.ofNullable(joined(end, ids)).toList();
        }
        List<String> items = ids.get(end[0]);
        items.forEach(id -> Event.checkedId(id, idColumns.get(end[0]).name()));
        return items;
    }

    private @Nullable String joined(int[] parts, List<List<String>> ids) {
        List<String> texts = new ArrayList<>(parts.length);
        for (int part : parts) {
            texts.addAll(ids.get(part));
        }
        return texts.size() < parts.length
                ? null
                : Event.checkedId(join(texts), idColumns.get(parts[0]).name());
    }

    /** Only the first table of a relation goes without ids, so that adding another changes none. */
    private boolean needsIds(TableSpec.EdgeRule edge, Config config) {
        Predicate<TableSpec.EdgeRule> alike = other -> other.relation().equals(edge.relation());
        boolean once = table.edges().stream().filter(alike).count() == 1;
        boolean first = config.tables().stream()
                .filter(other -> other.edges().stream().anyMatch(alike))
                .findFirst()
                .equals(Optional.of(table));
        boolean byEnds = table.key().stream()
                .allMatch(name -> table.column(name).split().isEmpty()
                        && (edge.src().contains(name) || edge.dst().contains(name)));
        return !(once && first && byEnds);
    }

    private int[] register(List<String> names, boolean listed) {
        List<IdColumn> wanted =
                names.stream().map(name -> new IdColumn(name, listed)).toList();
        wanted.stream().distinct().filter(column -> !idColumns.contains(column)).forEach(idColumns::add);
        return wanted.stream().mapToInt(idColumns::indexOf).toArray();
    }

    private static long chars(List<String> ids) {
        return ids.stream().mapToLong(String::length).sum();
    }
}
