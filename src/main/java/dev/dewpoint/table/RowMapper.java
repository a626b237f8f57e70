package dev.dewpoint.table;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.io.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a row, with its cells in the order of the table's needed columns, into events. Serves one thread. */
final class RowMapper {
    /** Two lists in one edge give every pair. */
    private static final int MAX_EDGES_PER_ROW = 1_000_000;

    private final TableSpec table;
    private final Map<String, ColumnReader> cells = new LinkedHashMap<>();
    private final List<ColumnReader> key;
    private final int type;
    private final @Nullable FeatureEncoder encoder;
    private final @Nullable Labeller labeller;
    private final List<Link> links = new ArrayList<>();
    private final @Nullable ColumnReader time;

    /** {@code idPrefix} is empty where the two ends already tell this row's edges from all others. */
    private record Link(int relation, List<ColumnReader> src, List<ColumnReader> dst, String idPrefix) {}

    RowMapper(TableSpec table, Config config) {
        this.table = table;
        Schema schema = config.schema();
        table.neededColumns()
                .forEach(name -> cells.put(
                        name,
                        new ColumnReader(
                                name,
                                cells.size(),
                                table.column(name),
                                table.blanks().toArray(String[]::new))));
        key = cells(table.key());
        time = table.time() == null ? null : cell(table.time());
        type = table.node() == null
                ? -1
                : schema.typeNames().indexOf(table.node().type());
        encoder = table.node() == null ? null : new FeatureEncoder(table.node(), this::cell);
        labeller = table.label() == null ? null : new Labeller(table.label(), schema, this::cell);
        for (TableSpec.EdgeRule edge : table.edges()) {
            // Only the first table of a relation goes without ids, so that adding another changes none.
            boolean once = table.edges().stream()
                            .filter(other -> other.relation().equals(edge.relation()))
                            .count()
                    == 1;
            boolean first = config.tables().stream()
                    .filter(other -> other.edges().stream()
                            .anyMatch(rule -> rule.relation().equals(edge.relation())))
                    .findFirst()
                    .equals(Optional.of(table));
            boolean byEnds = key.stream()
                    .allMatch(part -> part.column().split().isEmpty()
                            && (edge.src().contains(part.name()) || edge.dst().contains(part.name())));
            links.add(new Link(
                    schema.relationNames().indexOf(edge.relation()),
                    cells(edge.src()),
                    cells(edge.dst()),
                    once && first && byEnds ? "" : table.name() + "/" + links.size() + "/"));
        }
    }

    Collection<ColumnReader> cells() {
        return cells.values();
    }

    ColumnReader cell(String name) {
        return requireNonNull(cells.get(name));
    }

    /** Whether a later row with the same key could leave some of an earlier one's edges behind. */
    boolean needsLedger() {
        return table.edges().stream()
                .anyMatch(edge ->
                        !table.key().containsAll(edge.src()) || !table.key().containsAll(edge.dst()));
    }

    /** Null where a part of it is blank. */
    @Nullable
    String keyOf(@Nullable Object[] row) {
        return id(key, row);
    }

    /** A blank foreign key gives no edge, and a blank label the delete of one. */
    Event.TableRow map(@Nullable Object[] row, Conventions conventions, Event.Origin origin) {
        String id = keyOf(row);
        if (id == null) {
            throw new Refusal("the key " + String.join(", ", table.key()) + " is blank");
        }
        List<Event> events = new ArrayList<>();
        if (encoder != null) {
            events.add(new Event.Node(type, id, encoder.encode(row, conventions), false));
        }
        for (Link link : links) {
            addEdges(link, id, row, events);
        }
        if (labeller != null) {
            events.add(Objects.requireNonNullElseGet(labeller.label(id, row), () -> Event.Label.deleting(id)));
        }
        Long millis = time == null ? null : timeOf(time, row, conventions);
        if (millis != null) {
            events.replaceAll(event -> new Event.Timed(event, millis));
        }
        return new Event.TableRow(table.name(), id, origin, events);
    }

    private void addEdges(Link link, String rowId, @Nullable Object[] row, List<Event> events) {
        List<String> sources = ends(link.src(), row);
        List<String> destinations = ends(link.dst(), row);
        if ((long) sources.size() * destinations.size() > MAX_EDGES_PER_ROW) {
            throw new Refusal("the row gives more than " + MAX_EDGES_PER_ROW + " edges of one relation");
        }
        String id = link.idPrefix().isEmpty() ? "" : Event.checkedId(link.idPrefix() + rowId, "key");
        for (String src : sources) {
            for (String dst : destinations) {
                events.add(new Event.Edge(link.relation(), src, dst, id, false));
            }
        }
    }

    private static @Nullable Long timeOf(ColumnReader cell, @Nullable Object[] row, Conventions conventions) {
        try {
            return cell.time(row, conventions);
        } catch (Refusal e) {
            throw e.at(cell.name());
        }
    }

    private static List<String> ends(List<ColumnReader> end, @Nullable Object[] row) {
        if (end.size() > 1) {
            return Stream.ofNullable(id(end, row)).toList();
        }
        List<String> ids = end.get(0).items(row);
        ids.forEach(id -> Event.checkedId(id, end.get(0).name()));
        return ids;
    }

    /** Several parts are joined by a bar, which is escaped within them. */
    private static @Nullable String id(List<ColumnReader> parts, @Nullable Object[] row) {
        String id = null;
        for (ColumnReader part : parts) {
            String text = row[part.position()] instanceof List ? String.join(",", part.items(row)) : part.text(row);
            if (text == null) {
                return null;
            }
            text = parts.size() == 1 ? text : text.replace("\\", "\\\\").replace("|", "\\|");
            id = id == null ? text : id + "|" + text;
        }
        return Event.checkedId(requireNonNull(id), parts.get(0).name());
    }

    private List<ColumnReader> cells(List<String> names) {
        return names.stream().map(this::cell).toList();
    }
}
