package dev.dewpoint.kafka;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.datasets.SendableGraph;
import dev.dewpoint.input.tables.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns any input into records. A file is checked to its end first, so that a bad line stops it before anything is
 * sent. A pipe cannot be.
 *
 * @param skipsBadLines whether {@code badLines} lets the reading go on, which makes a check pointless
 */
public record RecordSources(Config config, Consumer<Refusal> badLines, boolean skipsBadLines, Progress progress) {
    private static final String SENDING = "Sending";
    private static final int REPORT_EVERY = 1 << 12;

    /** {@code orderBy} is a column of the tables, or the time of events; null keeps the input's order. */
    public RecordSource of(Input input, @Nullable String orderBy) throws IOException {
        if (input.carriesSchema()) {
            return ofGraph(input.readToSend(config.schema(), progress));
        }
        if (input.isTable(!config.tables().isEmpty())) {
            Tables tables = new Tables(config, input.path(), orderBy);
            return orderBy == null ? ofTables(tables) : ofSortedTables(tables);
        }
        return orderBy == null
                ? ofLines(input, new KeyCache(Runtime.getRuntime().maxMemory() / 4))
                : ofSortedLines(input);
    }

    RecordSource ofLines(Input input, KeyCache keys) throws IOException {
        if (input.isRepeatable() && !skipsBadLines) {
            input.readLines(
                    () -> new LineKeyer.ForChecking(config.schema()),
                    block -> block.keepIn(keys),
                    badLines,
                    "Checking",
                    progress);
        }
        return sink -> input.readLines(
                () -> new LineKeyer.ForSending(config.schema(), keys),
                block -> block.events.forEach(sink),
                badLines,
                SENDING,
                progress);
    }

    private RecordSource ofSortedLines(Input input) throws IOException {
        List<LineKeyer.Line> lines = new ArrayList<>();
        input.readLines(
                () -> new LineKeyer.ForSorting(config.schema()),
                block -> lines.addAll(block.lines),
                badLines,
                "Reading",
                progress);
        lines.sort(Comparator.comparingLong(LineKeyer.Line::millis));
        return sink -> lines.stream().map(LineKeyer.Line::event).forEach(counting(lines.size(), sink));
    }

    private RecordSource ofGraph(SendableGraph sendable) {
        WholeGraph graph = sendable.graph();
        return sink -> {
            ParallelRecords records = new ParallelRecords(config.schema(), counting(graph.eventCount(), sink));
            graph.forEachEvent(sendable.names(), records);
            records.flush();
        };
    }

    private RecordSource ofTables(Tables tables) throws IOException {
        if (!skipsBadLines) {
            tables.read(List::of, (unused, tuple) -> {}, unused -> {}, badLines, progress);
        }
        return sink -> tables.read(
                ArrayList<Tables.Mapped>::new, List::add, tuples -> write(tuples, sink), badLines, progress);
    }

    private RecordSource ofSortedTables(Tables tables) throws IOException {
        List<Tables.Mapped> tuples = new ArrayList<>();
        tables.read(ArrayList<Tables.Mapped>::new, List::add, tuples::addAll, badLines, progress);
        tuples.sort(Comparator.comparingDouble(Tables.Mapped::order));
        long events = tuples.stream().mapToLong(tuple -> tuple.events().size()).sum();
        return sink -> write(tuples, counting(events, sink));
    }

    private void write(List<Tables.Mapped> tuples, Consumer<EventSender.Keyed> sink) {
        ParallelRecords records = new ParallelRecords(config.schema(), sink);
        tuples.forEach(tuple -> tuple.events().forEach(records));
        records.flush();
    }

    private <T> Consumer<T> counting(long total, Consumer<T> sink) {
        AtomicLong done = new AtomicLong();
        return sink.andThen(item -> {
            if (done.incrementAndGet() % REPORT_EVERY == 0) {
                progress.report(SENDING, Math.min(done.get(), total), total);
            }
        });
    }
}
