package dev.dewpoint.cli;

import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.Input;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.kafka.LiveGraph;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Reading;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.snapshot.WholeGraphFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Writes the whole graph, from the service's input topics or from a file, to apply a model to.")
final class ExportCommand extends BaseCommand {
    @Parameters(
            index = "0",
            paramLabel = "CONFIG",
            description = CONFIG + " An INPUT that carries its schema may stand here alone.")
    private String first;

    @Parameters(index = "1", arity = "0..1", paramLabel = "INPUT", description = "Instead of the topics. " + INPUT)
    private @Nullable String second;

    @Option(names = "--out", required = true, paramLabel = "FILE", description = "The graph, as a graph file.")
    private Path out;

    @Option(
            names = "--ids",
            paramLabel = "FILE",
            description = "Also writes the id of each row, as CSV. The graph file has them too.")
    private @Nullable Path idsFile;

    @Option(names = "--at", paramLabel = "SNAPSHOT", description = "Stops at the offsets of this snapshot file.")
    private @Nullable Path snapshotFile;

    @Option(
            names = InputGuard.OPTION,
            description = "Exports although input records have been deleted, so that the graph lacks them.")
    private boolean acceptMissing;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    private record Export(Config config, NamedGraph graph, Reading reading) {}

    @Override
    void run() throws IOException {
        OutputOptions.checkAll(
                Stream.of(out, idsFile).filter(Objects::nonNull).toList(),
                Stream.of(first, second, snapshotFile)
                        .filter(Objects::nonNull)
                        .map(name -> Path.of(name.toString()))
                        .toList());
        boolean alone = second == null && Files.exists(Path.of(first)) && new Input(first).carriesSchema();
        String inputName = alone ? first : second;
        if (inputName != null && snapshotFile != null) {
            throw new ConfigRefusal("--at: offsets apply to topics, not to a file");
        }
        ConfigSource source = overrides.over(alone ? null : Path.of(first));
        Export export;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            export = inputName == null
                    ? ofTopics(source.resolve(), progress)
                    : ofFile(new Input(inputName), source, progress);
        }
        badLines.summarise();
        write(export);
    }

    private Export ofTopics(Config config, Progress progress) throws IOException {
        Header at = snapshotFile == null ? null : SnapshotFile.readHeader(snapshotFile);
        if (at != null && at.offsets().next().isEmpty()) {
            throw new Refusal(snapshotFile + ": names no offsets, as it is not from a service");
        }
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE)) {
            // First, as its guard takes the ends that it finds for the present.
            LiveGraph live = new LiveGraph(cluster, acceptMissing);
            Offsets until = at == null ? cluster.ends(cluster.inputTopics()) : at.offsets();
            if (until.next().isEmpty()) {
                throw new Refusal("the topic " + cluster.topics().events() + " does not exist");
            }

            NamedGraph graph = at == null ? live.upTo(until, progress) : live.asOf(at, progress);
            DanglingEdges.report(live.hiddenEdges(), config.schema(), false, err());
            return new Export(config, graph, live.reading());
        }
    }

    private Export ofFile(Input input, ConfigSource source, Progress progress) throws IOException {
        if (input.carriesSchema()) {
            WholeGraph graph =
                    input.readGraph(carried -> source.resolve(carried).schema(), progress);
            return new Export(
                    source.resolve(graph.schema()),
                    NamedGraph.of(graph),
                    new Reading(Offsets.NONE, 0, Map.of(), List.of()));
        }
        Config config = source.resolve();
        GraphBuilder builder = new GraphBuilder(config);
        input.readBatches(config, builder::apply, badLines, progress);
        NamedGraph graph = builder.build();
        DanglingEdges.report(
                builder.hiddenEdges(),
                config.schema(),
                input.isTable(!config.tables().isEmpty()),
                err());
        return new Export(
                config, graph, new Reading(Offsets.NONE, badLines.skipped(), builder.watermarks(), List.of()));
    }

    private void write(Export export) throws IOException {
        WholeGraph graph = export.graph().graph();
        Map<String, Long> nodes = new LinkedHashMap<>();
        graph.schema()
                .typeNames()
                .forEach(name -> nodes.put(
                        name, (long) graph.features().get(nodes.size()).count()));
        Header header = new Header(Version.CURRENT, export.config().settings(), "", 0, export.reading(), nodes);
        if (idsFile != null) {
            OutputFile.write(idsFile, channel -> WholeGraphFile.writeIds(export.graph(), channel));
        }
        OutputFile.write(out, channel -> WholeGraphFile.write(export.graph(), header, channel));
        out().printf(
                        Locale.ROOT,
                        "%,d nodes and %,d edges, with %,d events rejected%n",
                        nodes.values().stream().mapToLong(Long::longValue).sum(),
                        graph.edges().stream()
                                .mapToLong(edges -> edges.src().length)
                                .sum(),
                        export.reading().rejected());
    }
}
