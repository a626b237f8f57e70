package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.input.EventParser;
import dev.dewpoint.input.EventWriter;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.Lines;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.kafka.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Checks INPUT, and produces it as keyed events. Succeeds only if the broker has them all.")
final class SendCommand extends BaseCommand {
    private static final String SENDING = "Sending";
    private static final int REPORT_EVERY = 1 << 16;

    @Parameters(index = "0", paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Parameters(index = "1", paramLabel = "INPUT", description = INPUT)
    private String inputName;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    /** Keys each line, which is sent as it stands. */
    private record Keyer(EventParser parser, EventWriter writer, List<EventSender.Keyed> events)
            implements Lines.Parser {
        Keyer(Schema schema) {
            this(new EventParser(schema), new EventWriter(schema), new ArrayList<>());
        }

        @Override
        public void line(byte[] bytes, int from, int to) {
            events.add(new EventSender.Keyed(
                    writer.key(parser.parse(bytes, from, to - from)), Arrays.copyOfRange(bytes, from, to)));
        }
    }

    @Override
    void run() throws IOException {
        Config config = overrides.over(configFile).resolve();
        Input input = new Input(inputName);
        long sent;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            sent = input.carriesSchema() ? sendGraph(input, config, progress) : sendLines(input, config, progress);
        }
        badLines.summarise();
        out().printf(Locale.ROOT, "Sent %,d events to %s%n", sent, new Topics(config.name()).events());
    }

    private long sendGraph(Input input, Config config, Progress progress) throws IOException {
        WholeGraph graph = input.readGraph(carried -> config.schema(), progress);
        long total = graph.eventCount();
        EventWriter writer = new EventWriter(config.schema());
        AtomicLong done = new AtomicLong();
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                EventSender sender = new EventSender(cluster)) {
            graph.forEachEvent(event -> {
                sender.send(new EventSender.Keyed(writer.key(event), writer.value(event)));
                if (done.incrementAndGet() % REPORT_EVERY == 0) {
                    progress.report(SENDING, done.get(), total);
                }
            });
            return sender.flush();
        }
    }

    /** A file is checked to its end first, so that a bad line stops it before anything is sent. A pipe cannot be. */
    private long sendLines(Input input, Config config, Progress progress) throws IOException {
        Supplier<Keyer> keyers = () -> new Keyer(config.schema());
        if (input.isRepeatable() && !badLines.skips()) {
            input.readLines(keyers, block -> {}, badLines, "Checking", progress);
        }
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                EventSender sender = new EventSender(cluster)) {
            try {
                input.readLines(keyers, block -> block.events().forEach(sender::send), badLines, SENDING, progress);
            } catch (Refusal e) {
                throw new Refusal(e.getMessage() + "; the first " + sender.flush()
                        + " events were sent, and sending them again is safe");
            }
            return sender.flush();
        }
    }
}
