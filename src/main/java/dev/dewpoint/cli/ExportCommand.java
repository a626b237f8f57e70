package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Feedback;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.LoadedGraph;
import dev.dewpoint.job.Export;
import dev.dewpoint.job.ExportedFile;
import dev.dewpoint.job.GraphDownload;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.snapshot.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Writes the whole graph, from a running service, its input topics or a file, to apply a model to.")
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

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Takes it from the state of the service at this address, and needs no broker. Its token is read from DEWPOINT_HTTP_TOKEN.")
    private @Nullable String url;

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

    @Override
    void run() throws IOException {
        OutputFile.checkAll(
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
        if (url != null && (inputName != null || snapshotFile != null)) {
            throw new ConfigRefusal(
                    "--url: gives the service's graph as it is now, so it goes with neither INPUT nor --at");
        }
        ConfigSource source = overrides.over(alone ? null : Path.of(first));
        if (url == null) {
            load(source, inputName);
        } else {
            download(new GraphDownload(new ServiceAddress(url, HttpOptions.token())), source.resolve());
        }
        out().println(new ExportedFile(out).summary());
    }

    private void load(ConfigSource source, @Nullable String inputName) throws IOException {
        LoadedGraph loaded;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            Feedback feedback = badLines.feedback(progress);
            loaded = inputName == null
                    ? ofTopics(source.resolve(), feedback)
                    : LoadedGraph.read(new Input(inputName), source, feedback);
        }
        badLines.summarise();
        Export.write(loaded, out, idsFile);
    }

    private void download(GraphDownload download, Config config) throws IOException {
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            download.save(config.name(), out, badLines.feedback(progress));
        }
        if (idsFile != null) {
            new ExportedFile(out).saveIds(idsFile);
        }
    }

    private LoadedGraph ofTopics(Config config, Feedback feedback) throws IOException {
        Header at = snapshotFile == null ? null : Export.stopOf(snapshotFile);
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE)) {
            return Export.readTopics(cluster, at, acceptMissing, feedback);
        }
    }
}
