package dev.dewpoint.kafka;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.input.events.EventParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keys the lines of one block of events, each of which is sent as it stands. The subclasses keep what they need. */
abstract class LineKeyer implements Lines.Parser {
    private final EventParser parser;
    private final EventRecords records;

    /** {@code millis} is the event's time, and the least there is if it has none. */
    record Line(EventSender.Keyed event, long millis) {}

    private LineKeyer(Schema schema) {
        parser = new EventParser(schema);
        records = new EventRecords(schema);
    }

    @Override
    public final void line(byte[] bytes, int from, int to) {
        accept(Arrays.copyOfRange(bytes, from, to));
    }

    abstract void accept(byte[] line);

    final Line parse(byte[] line) {
        Event event = parser.parse(line, 0, line.length);
        List<Event> held = EventRecords.heldBy(event);
        return new Line(
                records.keyed(event, line),
                !held.isEmpty() && held.get(0) instanceof Event.Timed timed ? timed.millis() : Long.MIN_VALUE);
    }

    static final class ForSorting extends LineKeyer {
        final List<Line> lines = new ArrayList<>();

        ForSorting(Schema schema) {
            super(schema);
        }

        @Override
        void accept(byte[] line) {
            lines.add(parse(line));
        }
    }

    static final class ForChecking extends LineKeyer {
        private final KeyCache.Keys keys = new KeyCache.Keys();
        private KeyCache.@Nullable Fingerprint block;

        ForChecking(Schema schema) {
            super(schema);
        }

        @Override
        public void start(long position, byte[] bytes, int length) {
            block = KeyCache.Fingerprint.of(position, bytes, length);
        }

        @Override
        void accept(byte[] line) {
            keys.add(parse(line).event());
        }

        void keepIn(KeyCache cache) {
            cache.put(Objects.requireNonNull(block), keys);
        }
    }

    static final class ForSending extends LineKeyer {
        final List<EventSender.Keyed> events = new ArrayList<>();
        private final KeyCache cache;
        private KeyCache.@Nullable Keys keys;

        ForSending(Schema schema, KeyCache cache) {
            super(schema);
            this.cache = cache;
        }

        @Override
        public void start(long position, byte[] bytes, int length) {
            keys = cache.remove(KeyCache.Fingerprint.of(position, bytes, length));
        }

        @Override
        void accept(byte[] line) {
            EventSender.Keyed known = keys == null ? null : keys.take(line);
            events.add(known == null ? parse(line).event() : known);
        }
    }
}
