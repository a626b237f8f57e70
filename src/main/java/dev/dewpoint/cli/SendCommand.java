package dev.dewpoint.cli;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.input.tables.Tables;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.kafka.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Checks INPUT, and produces it as keyed events. Succeeds only if the broker has them all.")
final class SendCommand extends BaseCommand {
    private static final String SENDING = "Sending";
    private static final int REPORT_EVERY = 1 << 12;

    @Parameters(index = "0", paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Parameters(index = "1", paramLabel = "INPUT", description = INPUT)
    private String inputName;

    @Option(
            names = "--order-by",
            paramLabel = "COLUMN",
            description =
                    "Sends in the order of this number or time, blanks first; for events, ts. Holds all of INPUT in memory.")
    private @Nullable String orderBy;

    @Option(names = "--rate", paramLabel = "N", description = "Events a second (default: as many as the broker takes).")
    private double rate = Double.POSITIVE_INFINITY;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    /** Gives every event of INPUT to {@code sink}, in the order in which they are to be sent. */
    private interface Source {
        void emit(Consumer<EventSender.Keyed> sink) throws IOException;
    }

    private record Line(EventSender.Keyed event, long millis) {}

    /** Keys each line, which is sent as it stands. */
    private record Keyer(EventParser parser, EventRecords records, List<Line> lines) implements Lines.Parser {
        Keyer(Schema schema) {
            this(new EventParser(schema), new EventRecords(schema), new ArrayList<>());
        }

        @Override
        public void line(byte[] bytes, int from, int to) {
            Event event = parser.parse(bytes, from, to - from);
            lines.add(new Line(
                    records.keyed(event, Arrays.copyOfRange(bytes, from, to)),
                    EventRecords.heldBy(event).stream().findFirst().orElse(event) instanceof Event.Timed timed
                            ? timed.millis()
                            : Long.MIN_VALUE));
        }
    }

    @Override
    void run() throws IOException {
        if (!(rate > 0)) {
            throw new ConfigRefusal("--rate: expected a number above 0");
        }
        Config config = overrides.over(configFile).resolve();
        Input input = new Input(inputName);
        boolean table = input.isTable(!config.tables().isEmpty());
        if (orderBy != null && !table && (input.carriesSchema() || !orderBy.equals("ts"))) {
            throw new ConfigRefusal("--order-by: needs a table, or events and the field ts");
        }
        long sent;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            sent = send(
                    config,
                    input.carriesSchema()
                            ? ofGraph(input, config, progress)
                            : table ? ofTables(input, config, progress) : ofLines(input, config, progress));
        }
        badLines.summarise();
        out().printf(Locale.ROOT, "Sent %,d events to %s%n", sent, new Topics(config.name()).events());
    }

    private long send(Config config, Source source) throws IOException {
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                EventSender sender = new EventSender(cluster)) {
            Throttle throttle = new Throttle(rate);
            try {
                source.emit(event -> {
                    for (int left = event.events(); left > 0; left--) {
                        throttle.await();
                    }
                    sender.send(event);
                });
            } catch (Refusal e) {
                throw new Refusal(e.getMessage() + "; the first " + sender.flush()
                        + " events were sent, and sending them again is safe");
            }
            return sender.flush();
        }
    }

    private static Source ofGraph(Input input, Config config, Progress progress) throws IOException {
        WholeGraph graph = input.readGraph(carried -> config.schema(), progress);
        return sink -> graph.forEachEvent(writing(config, counting(graph.eventCount(), progress, sink)));
    }

    /** A file is checked to its end first, so that a bad line stops it before anything is sent. A pipe cannot be. */
    private Source ofLines(Input input, Config config, Progress progress) throws IOException {
        Supplier<Keyer> keyers = () -> new Keyer(config.schema());
        if (orderBy != null) {
            List<Line> lines = new ArrayList<>();
            input.readLines(keyers, block -> lines.addAll(block.lines()), badLines, "Reading", progress);
            lines.sort(Comparator.comparingLong(Line::millis));
            return sink -> lines.stream().map(Line::event).forEach(counting(lines.size(), progress, sink));
        }
        if (input.isRepeatable() && !badLines.skips()) {
            input.readLines(keyers, block -> {}, badLines, "Checking", progress);
        }
        return sink -> input.readLines(
                keyers, block -> block.lines().forEach(line -> sink.accept(line.event())), badLines, SENDING, progress);
    }

    private Source ofTables(Input input, Config config, Progress progress) throws IOException {
        Tables tables = new Tables(config, input.path(), orderBy);
        if (orderBy != null) {
            List<Tables.Mapped> tuples = new ArrayList<>();
            tables.read(ArrayList<Tables.Mapped>::new, List::add, tuples::addAll, badLines, progress);
            tuples.sort(Comparator.comparingDouble(Tables.Mapped::order));
            return sink -> tuples.forEach(counting(tuples.size(), progress, expanding(config, sink)));
        }
        if (!badLines.skips()) {
            tables.read(List::of, (unused, tuple) -> {}, unused -> {}, badLines, progress);
        }
        return sink -> {
            Consumer<Tables.Mapped> expand = expanding(config, sink);
            tables.read(ArrayList<Tables.Mapped>::new, List::add, tuples -> tuples.forEach(expand), badLines, progress);
        };
    }

    private static Consumer<Tables.Mapped> expanding(Config config, Consumer<EventSender.Keyed> sink) {
        Consumer<Event> write = writing(config, sink);
        return mapped -> mapped.events().forEach(write);
    }

    private static Consumer<Event> writing(Config config, Consumer<EventSender.Keyed> sink) {
        EventRecords records = new EventRecords(config.schema());
        return event -> records.write(event, sink);
    }

    private static <T> Consumer<T> counting(long total, Progress progress, Consumer<T> sink) {
        AtomicLong done = new AtomicLong();
        return sink.andThen(item -> {
            if (done.incrementAndGet() % REPORT_EVERY == 0) {
                progress.report(SENDING, done.get(), total);
            }
        });
    }
}
