package dev.dewpoint.kafka;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers events, writes their records on all cores, and hands those on in order. */
final class ParallelRecords implements Consumer<Event> {
    /** Work is counted in features written. */
    private static final int WORK_AT_ONCE = 1 << 18;

    private static final int WORK_PER_EVENT = 8;
    private static final int TASKS = 32;

    private final Schema schema;
    private final Consumer<EventSender.Keyed> sink;
    private final List<Event> waiting = new ArrayList<>();
    private long work;

    ParallelRecords(Schema schema, Consumer<EventSender.Keyed> sink) {
        this.schema = schema;
        this.sink = sink;
    }

    @Override
    public void accept(Event event) {
        waiting.add(event);
        for (Event held : EventRecords.heldBy(event)) {
            work += held.untimed() instanceof Event.Node node ? node.features().length : 0;
        }
        work += WORK_PER_EVENT;
        if (work >= WORK_AT_ONCE) {
            flush();
        }
    }

    void flush() {
        Parallel.mapRanges(waiting.size(), waiting.size() / TASKS + 1, this::write)
                .forEach(records -> records.forEach(sink));
        waiting.clear();
        work = 0;
    }

    private List<EventSender.Keyed> write(int from, int to) {
        EventRecords writer = new EventRecords(schema);
        List<EventSender.Keyed> records = new ArrayList<>(to - from);
        waiting.subList(from, to).forEach(event -> writer.write(event, records::add));
        return records;
    }
}
