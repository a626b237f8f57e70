package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Omissions;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.TupleValues;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The binary form of events, in batches and in the store. Each starts with its index, its kind and a bit for a delete. */
final class EventCodec {
    private static final int NODE = 0;
    private static final int EDGE = 1;
    private static final int LABEL = 2;
    private static final int TIMED = 3;
    private static final int TUPLE = 4;
    private static final int TRUNCATE = 5;
    /** Its index says which of those below it is. */
    private static final int FURTHER = 6;

    private static final int TOPIC_TUPLE = 0;
    private static final int TOPIC_TRUNCATE = 1;
    private static final int CLAIM = 2;
    private static final int TUPLE_PART = 3;
    private static final Split[] SPLITS = Split.values();

    private EventCodec() {}

    static void write(Event event, ByteWriter out) {
        if (event instanceof Event.Edge edge) {
            head(out, EDGE, edge.relation(), event)
                    .text(edge.src())
                    .text(edge.dst())
                    .text(edge.id());
        } else if (event instanceof Event.Node node) {
            head(out, NODE, node.type(), event).text(node.id()).floats(node.features());
        } else if (event instanceof Event.Label label) {
            head(out, LABEL, label.split().ordinal(), event).text(label.id()).indices(label.classes());
        } else if (event instanceof Event.Timed timed) {
            write(timed.event(), head(out, TIMED, 0, event).signed(timed.millis()));
        } else if (event instanceof Event.TableTuple tuple) {
            write(
                    tuple.origin(),
                    head(out, TUPLE, tuple.events().size(), event)
                            .text(tuple.table())
                            .text(tuple.key()));
            tuple.events().forEach(part -> write(part, out));
        } else if (event instanceof Event.Truncate truncate) {
            write(truncate.origin(), head(out, TRUNCATE, 0, event).text(truncate.table()));
        } else if (event instanceof Event.TopicTuple tuple) {
            head(out, FURTHER, TOPIC_TUPLE, event)
                    .text(tuple.table())
                    .text(tuple.identity())
                    .flag(tuple.sharesKey());
            tuple.omissions().write(write(tuple.origin(), out).text(tuple.formerKey()));
            if (tuple.values() != null) {
                tuple.values().write(out);
            }
        } else if (event instanceof Event.TopicTruncate truncate) {
            write(truncate.origin(), head(out, FURTHER, TOPIC_TRUNCATE, event).text(truncate.table()));
        } else if (event instanceof Event.Claim claim) {
            write(claim.tuple(), head(out, FURTHER, CLAIM, event).text(claim.identity()));
        } else if (event instanceof Event.TuplePart part) {
            write(part.tuple(), head(out, FURTHER, TUPLE_PART, event).unsigned(part.number()));
        }
    }

    static Event read(ByteReader in) {
        int head = in.index();
        int index = head >> 4;
        boolean delete = (head & 1) == 1;
        return switch (head >> 1 & 7) {
            case NODE -> new Event.Node(index, in.text(), in.floats(), delete);
            case EDGE -> new Event.Edge(index, in.text(), in.text(), in.text(), delete);
            case LABEL -> new Event.Label(in.text(), in.indices(), SPLITS[index], delete);
            case TIMED -> {
                long millis = in.signed();
                yield new Event.Timed(read(in), millis);
            }
            case TUPLE -> new Event.TableTuple(in.text(), in.text(), readOrigin(in), read(in, index));
            case TRUNCATE -> new Event.Truncate(in.text(), readOrigin(in));
            default -> readFurther(in, index, delete);
        };
    }

    /** Events up to the end. */
    static List<Event> readAll(ByteReader in) {
        List<Event> events = new ArrayList<>();
        while (in.hasMore()) {
            events.add(read(in));
        }
        return events;
    }

    static ByteWriter write(Event.Origin origin, ByteWriter out) {
        return out.unsigned(origin.millis()).signed(origin.position());
    }

    static Event.Origin readOrigin(ByteReader in) {
        return new Event.Origin(in.unsigned(), in.signed());
    }

    private static Event readFurther(ByteReader in, int which, boolean delete) {
        return switch (which) {
            case TOPIC_TUPLE -> {
                String table = in.text();
                String identity = in.text();
                boolean sharesKey = in.flag();
                Event.Origin origin = readOrigin(in);
                String formerKey = in.text();
                Omissions omissions = Omissions.read(in);
                yield new Event.TopicTuple(
                        table, identity, sharesKey, origin, formerKey, delete ? null : TupleValues.read(in), omissions);
            }
            case TOPIC_TRUNCATE -> new Event.TopicTruncate(in.text(), readOrigin(in));
            case CLAIM -> new Event.Claim(in.text(), (Event.TableTuple) read(in));
            default -> new Event.TuplePart(in.index(), (Event.TableTuple) read(in));
        };
    }

    private static List<Event> read(ByteReader in, int count) {
        Event[] events = new Event[count];
        Arrays.setAll(events, at -> read(in));
        return Arrays.asList(events);
    }

    private static ByteWriter head(ByteWriter out, int kind, int index, Event event) {
        return out.unsigned((long) index << 4 | (long) kind << 1 | (event.delete() ? 1 : 0));
    }
}
