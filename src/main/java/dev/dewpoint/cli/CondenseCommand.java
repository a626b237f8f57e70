package dev.dewpoint.cli;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.epoch.Condenser;
import dev.dewpoint.input.Input;
import dev.dewpoint.learn.evaluation.MetapathStatistics;
import dev.dewpoint.learn.evaluation.TrainedEncoder;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "condense", description = "Makes one snapshot from files, with the service's own logic and no broker.")
final class CondenseCommand extends BaseCommand {
    @Mixin
    private InputOptions inputs = new InputOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    @Option(
            names = "--metapaths",
            description = "Adds each training row's exact metapath means and their spread. Needs a graph file or HGB.")
    private boolean metapaths;

    @Option(
            names = "--save-encoder",
            paramLabel = "FILE",
            description = "Keeps the encoder of condense.encoder=trained, for the service to load.")
    private @Nullable Path encoderFile;

    @Mixin
    private TrainingOptions model = new TrainingOptions();

    @Override
    void run() throws IOException {
        ConfigSource source = inputs.source(overrides);
        Input input = inputs.open();
        output.check(inputs.files(), encoderFile);
        Snapshot snapshot;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            Timings.ended("start");
            snapshot = input.carriesSchema()
                    ? ofGraph(inputs.load(input, source, badLines, progress), progress)
                    : ofEvents(input, source, progress);
            Timings.ended("write");
        }
        badLines.summarise();
        ResultTable.print(snapshot, out());
    }

    private Snapshot ofGraph(InputOptions.Loaded loaded, Progress progress) throws IOException {
        Timings.ended("read");
        Condenser condenser = new Condenser(withEncoder(loaded.config(), loaded.graph(), progress));
        condenser.load(loaded.graph());
        Snapshot snapshot = condenser.condense(0, progress);
        Supplier<Members> members = () -> condenser.members();
        output.write(snapshot, members, tensors -> {
            if (metapaths) {
                MetapathStatistics.addTo(tensors, loaded.graph(), snapshot, members.get());
            }
        });
        return snapshot;
    }

    private Config withEncoder(Config config, @Nullable WholeGraph graph, Progress progress) throws IOException {
        if (graph == null || !Encoders.isToBeTrained(config.condense().method())) {
            if (encoderFile != null) {
                throw new ConfigRefusal("--save-encoder: needs --method hgc-rc --set condense.encoder=trained");
            }
            return Encoders.loaded(config);
        }
        progress.report("Training the encoder", 0, 1);
        TrainedEncoder encoder =
                TrainedEncoder.train(graph, model.trainer(), config.condense().seed());
        if (encoderFile != null) {
            encoder.save(encoderFile);
        }
        return config.withMethod(Encoders.using(config.condense().method(), encoder));
    }

    private Snapshot ofEvents(Input input, ConfigSource source, Progress progress) throws IOException {
        if (metapaths) {
            throw new ConfigRefusal("--metapaths: needs a graph file or an HGB data set as INPUT");
        }
        Config config = inputs.configForEvents(source);
        WholeGraph graph = null;
        if (Encoders.isToBeTrained(config.condense().method())) {
            if (!input.isRepeatable()) {
                throw new ConfigRefusal("condense.encoder: training one reads INPUT twice, so it must be a file");
            }
            // The second reading reports the bad lines.
            graph = inputs.load(input, source, badLines.skips() ? skipped -> {} : badLines, progress)
                    .graph();
        }
        Condenser condenser = new Condenser(withEncoder(config, graph, progress));
        input.readBatches(config, condenser::apply, badLines, progress);
        Timings.ended("read");
        Snapshot snapshot = condenser.condense(badLines.skipped(), progress);
        if (graph == null) {
            DanglingEdges.report(
                    condenser.hiddenEdges(),
                    config.schema(),
                    input.isTable(!config.tables().isEmpty()),
                    err());
        }
        output.write(snapshot, () -> condenser.members(), tensors -> {});
        return snapshot;
    }
}
