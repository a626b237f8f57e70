package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.Input;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.kafka.RecordSource;
import dev.dewpoint.kafka.RecordSources;
import dev.dewpoint.kafka.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Checks INPUT, and produces it as keyed events. Succeeds only if the broker has them all.")
final class SendCommand extends BaseCommand {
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
            RecordSource source = new RecordSources(config, badLines, badLines.skips(), progress).of(input, orderBy);
            try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE);
                    EventSender sender = new EventSender(cluster)) {
                sent = sender.sendAll(source, rate);
            }
        }
        badLines.summarise();
        out().printf(Locale.ROOT, "Sent %,d events to %s%n", sent, new Topics(config.name()).events());
    }
}
