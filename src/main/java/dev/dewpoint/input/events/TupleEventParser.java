package dev.dewpoint.input.events;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an event of the kind {@code row}, whose JSON is known to be valid. Serves one thread. */
final class TupleEventParser {
    static final String KIND = "row";

    private final EventParser held;

    TupleEventParser(EventParser held) {
        this.held = held;
    }

    Event parse(byte[] json, int from, int length, boolean delete) {
        String table = null;
        String id = null;
        int part = 0;
        List<Event> events = delete ? List.of() : null;
        try (JsonParser parser = EventParser.JSON.createParser(json, from, length)) {
            parser.nextToken();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                switch (key) {
                    case "table" -> table = name(parser, key);
                    case "id" -> id = name(parser, key);
                    case "part" -> part = (int) new Tree(key, parser.getText()).whole(0, Integer.MAX_VALUE);
                    case "events" -> events = delete ? events : events(parser);
                    default -> {}
                }
                parser.skipChildren();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Event.TableTuple tuple = new Event.TableTuple(
                required(table, "table"), required(id, "id"), Event.Origin.UNKNOWN, required(events, "events"));
        return part == 0 ? tuple : new Event.TuplePart(part, tuple);
    }

    private List<Event> events(JsonParser parser) throws IOException {
        if (!parser.hasToken(JsonToken.START_ARRAY)) {
            throw new Refusal("\"events\" must be a list of nodes, edges and labels");
        }
        List<Event> events = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            try {
                events.add(held.parseWithin(parser));
            } catch (Refusal e) {
                throw e.at("events[" + events.size() + "]");
            }
        }
        if (events.stream()
                        .map(event -> event instanceof Event.Timed timed ? timed.millis() : Long.MIN_VALUE)
                        .distinct()
                        .count()
                > 1) {
            throw new Refusal("the events of a row must have the same \"ts\", or none");
        }
        return events;
    }

    private static String name(JsonParser parser, String key) throws IOException {
        return Event.checkedId(EventParser.checkedName(parser.currentToken(), parser.getText(), key), key);
    }

    private static <T> T required(@Nullable T value, String key) {
        if (value == null) {
            throw new Refusal('"' + key + "\" is missing");
        }
        return value;
    }
}
