package dev.dewpoint.cli;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.epoch.Condenser;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.input.EventParser;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.Lines;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Timings;
import dev.dewpoint.shard.EventBatch;
import dev.dewpoint.shard.Peers;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "condense", description = "Makes one snapshot from files, with the service's own logic and no broker.")
final class CondenseCommand extends BaseCommand {
    @Parameters(paramLabel = "INPUT", description = INPUT)
    private String inputName;

    @Option(names = "--config", paramLabel = "CONFIG", description = CONFIG + " Only events need one.")
    private @Nullable Path configFile;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    @Override
    void run() throws IOException {
        ConfigSource source = overrides.over(configFile);
        Input input = new Input(inputName);
        output.check(Path.of(inputName), configFile);
        Snapshot snapshot;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            Timings.ended("start");
            Condenser condenser =
                    input.carriesSchema() ? loadGraph(input, source, progress) : loadEvents(input, source, progress);
            Timings.ended("load");
            snapshot = condenser.condenseAlone(badLines.skipped(), progress);
            output.write(snapshot, () -> new Members(condenser.members(true)));
            Timings.ended("write");
        }
        badLines.summarise();
        ResultTable.print(snapshot, out());
    }

    private static Condenser loadGraph(Input input, ConfigSource source, Progress progress) throws IOException {
        WholeGraph graph = input.readGraph(carried -> source.resolve(carried).schema(), progress);
        Timings.ended("read");
        Condenser condenser = new Condenser(source.resolve(graph.schema()), Peers.ALONE);
        condenser.load(graph);
        return condenser;
    }

    private Condenser loadEvents(Input input, ConfigSource source, Progress progress) throws IOException {
        if (configFile == null && !source.hasSchema()) {
            throw new ConfigRefusal(inputName + ": events carry no schema; name a config with --config");
        }
        Config config = source.resolve();
        Condenser condenser = new Condenser(config, Peers.ALONE);
        record Batcher(EventParser parser, EventBatch batch) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                batch.add(parser.parse(bytes, from, to - from));
            }
        }
        input.readLines(
                () -> new Batcher(new EventParser(config.schema()), new EventBatch(1)),
                block -> condenser.apply(block.batch().take(0)),
                badLines,
                "Reading",
                progress);
        return condenser;
    }
}
