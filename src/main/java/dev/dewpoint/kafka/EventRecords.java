package dev.dewpoint.kafka;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.input.events.EventWriter;
import java.util.List;
import java.util.function.Consumer;

/** Makes Kafka records of events, and several of a tuple that one cannot hold. Serves one thread. */
final class EventRecords {
    /** Leaves room for the longest key, which a record has twice. */
    private static final int PART_BYTES = EventSender.MAX_RECORD_BYTES * 7 / 8;

    private final EventWriter writer;

    EventRecords(Schema schema) {
        writer = new EventWriter(schema);
    }

    /** The nodes, edges and labels of a tuple; any other event alone. */
    static List<Event> heldBy(Event event) {
        return (event instanceof Event.TuplePart part ? part.tuple() : event) instanceof Event.TableTuple tuple
                ? tuple.events()
                : List.of(event);
    }

    EventSender.Keyed keyed(Event event, byte[] value) {
        return new EventSender.Keyed(
                writer.key(event),
                value,
                event instanceof Event.TuplePart part ? writer.key(part.tuple()) : null,
                Math.max(1, heldBy(event).size()));
    }

    void write(Event event, Consumer<EventSender.Keyed> sink) {
        byte[] value = writer.value(event);
        if (value.length > PART_BYTES && event instanceof Event.TableTuple tuple) {
            writeInParts(tuple, sink);
        } else {
            sink.accept(keyed(event, value));
        }
    }

    private void writeInParts(Event.TableTuple tuple, Consumer<EventSender.Keyed> sink) {
        List<Event> events = tuple.events();
        for (int from = 0, number = 0; from < events.size(); number++) {
            int to = endOfPart(events, from);
            Event.TableTuple held =
                    new Event.TableTuple(tuple.table(), tuple.key(), tuple.origin(), events.subList(from, to));
            Event part = number == 0 ? held : new Event.TuplePart(number, held);
            sink.accept(keyed(part, writer.value(part)));
            from = to;
        }
    }

    private int endOfPart(List<Event> events, int from) {
        int to = from;
        for (long bytes = 0; to < events.size(); to++) {
            bytes += writer.value(events.get(to)).length + 1;
            if (bytes > PART_BYTES) {
                break;
            }
        }
        return Math.max(to, from + 1);
    }
}
