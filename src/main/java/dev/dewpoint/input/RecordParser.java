package dev.dewpoint.input;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.Slice;
import org.jspecify.annotations.Nullable;

/** Turns a record of any input topic into an event, or refuses it. Serves one thread. */
public final class RecordParser {
    private final EventParser events;

    public RecordParser(Config config) {
        events = new EventParser(config.schema());
    }

    public Event parse(String topic, @Nullable Slice key, @Nullable Slice value) {
        if (value != null) {
            return events.parse(value.bytes(), value.from(), value.length());
        }
        Slice given = key == null ? Slice.EMPTY : key;
        return events.parseTombstone(given.bytes(), given.from(), given.length());
    }

    /** What the last record said that it was, whether or not it was valid. One of a few words. */
    public String lastKind() {
        return events.lastKind();
    }
}
