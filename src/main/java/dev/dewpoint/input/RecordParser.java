package dev.dewpoint.input;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.input.changes.ChangeParser;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.input.events.Unreadable;
import dev.dewpoint.snapshot.Offsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a record of any input topic into events, or refuses it. Serves one thread. */
public final class RecordParser {
    private final EventParser events;
    private final Map<String, List<ChangeParser>> tablesByTopic = new HashMap<>();
    private final List<String> tableNames;
    private boolean lastWasTuple;

    public RecordParser(Config config) {
        events = new EventParser(config.schema());
        tableNames = config.tables().stream().map(TableSpec::name).toList();
        for (TableSpec table : config.tables()) {
            if (table.topic() != null) {
                tablesByTopic
                        .computeIfAbsent(table.topic(), topic -> new ArrayList<>())
                        .add(new ChangeParser(table, config));
            }
        }
    }

    public List<Event> parse(Offsets.Partition partition, @Nullable Slice key, @Nullable Slice value) {
        List<ChangeParser> tables = tablesByTopic.get(partition.topic());
        lastWasTuple = tables != null;
        try {
            return tables == null
                    ? event(key, value)
                    : tables.stream()
                            .flatMap(table -> table.parse(key, value).stream())
                            .toList();
        } catch (RuntimeException | StackOverflowError e) {
            throw Unreadable.refusal(e);
        }
    }

    /** What the last record said that it was, whether or not it was valid: node, edge, label, row or unknown. */
    public String lastKind() {
        return lastWasTuple ? "row" : events.lastKind();
    }

    private List<Event> event(@Nullable Slice key, @Nullable Slice value) {
        Slice given = value != null ? value : key != null ? key : Slice.EMPTY;
        Event event = value == null
                ? events.parseTombstone(given.bytes(), given.from(), given.length())
                : events.parse(given.bytes(), given.from(), given.length());
        if ((event instanceof Event.TuplePart part ? part.tuple() : event) instanceof Event.TableTuple tuple
                && !tableNames.contains(tuple.table())) {
            throw Refusal.unknown("table", tuple.table(), tableNames);
        }
        return List.of(event);
    }
}
