package dev.dewpoint.cli;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.LoadedGraph;
import dev.dewpoint.learn.evaluation.CondensedGraph.Training;
import dev.dewpoint.learn.evaluation.Evaluation;
import dev.dewpoint.learn.evaluation.Experiment;
import dev.dewpoint.learn.model.Recipe;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "evaluate",
        description = "Trains SeHGNN on snapshots of INPUT, and scores it on the whole graph's test nodes.")
final class EvaluateCommand extends BaseCommand {
    /** From so many nodes on, a run takes minutes, and the test nodes are many enough for one seed to tell. */
    private static final int LARGE_GRAPH = 50_000;

    private static final int USUAL_SEEDS = 3;

    /** Without dropout a narrow model will do, and it is several times as fast. */
    private static final int BRISK_WIDTH = 64;

    @Spec
    private CommandSpec command;

    @Mixin
    private InputOptions inputs = new InputOptions();

    @Option(
            names = "--ratios",
            split = ",",
            paramLabel = "RATIO",
            description = "Several ratios, such as 0.012,0.024 (default: the config's).")
    private List<String> ratios = new ArrayList<>();

    @Option(
            names = "--seeds",
            paramLabel = "N",
            description = "How often to condense and train, from --seed up (default: " + USUAL_SEEDS + ", or 1 from "
                    + LARGE_GRAPH + " nodes on).")
    private @Nullable Integer seeds;

    @Option(
            names = "--train-on",
            paramLabel = "WHAT",
            description =
                    "draw: fresh graphs drawn from the snapshot (the default); means: the snapshot as it is; metapaths: its rows' exact metapath statistics.")
    private Training training = Training.DRAW;

    @Option(names = "--snapshot", paramLabel = "FILE", description = "Scores this snapshot, instead of condensing.")
    private @Nullable Path snapshotFile;

    @Option(names = "--no-whole", description = "Leaves out training on mini-batches from the whole graph.")
    private boolean noWhole;

    @Option(
            names = "--no-rivals",
            description = "Leaves out the random sample, features with no edges, and the try at a higher ratio.")
    private boolean noRivals;

    @Option(
            names = "--baselines",
            description =
                    "Adds Random-HG, K-Center-HG and Coarsening-HG, as is the default below " + LARGE_GRAPH + " nodes.")
    private boolean baselines;

    @Option(names = "--no-baselines", description = "Leaves those three out.")
    private boolean noBaselines;

    @Option(names = "--ablations", description = "Adds hgc-rc without semantic embedding, and without class partition.")
    private boolean ablations;

    @Option(names = "--json", paramLabel = "FILE", description = "Also writes the results as JSON.")
    private @Nullable Path jsonFile;

    @Option(
            names = "--plot",
            paramLabel = "FILE",
            description = "Also plots the score against ratio or, with --follow, time, as SVG.")
    private @Nullable Path plotFile;

    @Mixin
    private FollowOptions following = new FollowOptions();

    @Mixin
    private TrainingOptions model = new TrainingOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    @Override
    void run() throws IOException {
        Trainer trainer = model.trainer(training == Training.MEANS);
        if (seeds != null) {
            TrainingOptions.checked("--seeds", seeds, 1000);
        }
        if (baselines && noBaselines) {
            throw new ConfigRefusal("--baselines: contradicts --no-baselines");
        }
        List<Double> wanted = ratios.stream().map(ConfigSource::parseRatio).toList();
        List<Path> read = Stream.concat(inputs.files().stream(), Stream.ofNullable(snapshotFile))
                .toList();
        OutputFile.checkAll(
                Stream.of(jsonFile, plotFile).filter(Objects::nonNull).toList(), read);
        if (plotFile != null && !plotFile.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
            throw new ConfigRefusal("--plot: the plot is SVG, so its name must end in .svg");
        }
        if (following.isWanted()) {
            if (snapshotFile != null
                    || jsonFile != null
                    || !ratios.isEmpty()
                    || ablations
                    || training == Training.METAPATHS) {
                throw new ConfigRefusal(
                        "--follow: takes the service's snapshots as they come, so no --snapshot, --ratios, --ablations, --json or metapaths");
            }
            following.run(overrides.over(inputs.asConfig()).resolve(), trainer, training, plotFile, out());
            return;
        }
        try {
            compare(wanted);
        } catch (OutOfMemoryError e) {
            throw new Refusal(
                    "the evaluation has run out of memory; raise --memory or DEWPOINT_MEMORY, or lower --width or the ratio");
        }
    }

    private void compare(List<Double> wanted) throws IOException {
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            Input input = inputs.open();
            ConfigSource source = inputs.source(overrides);
            inputs.requireSchema(input, source);
            LoadedGraph loaded = LoadedGraph.read(input, source, badLines.feedback(progress));
            badLines.summarise();
            WholeGraph graph = Evaluation.withValidation(loaded.graph());
            if (!graph.equals(loaded.graph())) {
                out().println("The graph has no validation nodes, so every fifth training node is one."
                        + (snapshotFile == null ? "" : " The snapshot may have seen them."));
            }
            boolean large = Evaluation.nodeCount(graph) >= LARGE_GRAPH;
            int runs = Objects.requireNonNullElse(seeds, large ? 1 : USUAL_SEEDS);
            Trainer trainer = trainerFor(graph);
            Experiment experiment = new Experiment(graph, loaded.configOfGraph(), trainer, training, runs, progress);
            Experiment.Plan plan = new Experiment.Plan(
                    snapshotFile, !noWhole, wanted, ablations, baselines || !(noBaselines || large), !noRivals);
            ResultTable table = new ResultTable(out(), experiment.constant().headline());
            table.printHeading(training, trainer.shape().width(), experiment.evaluation());
            experiment.run(plan, result -> {
                progress.close();
                table.print(result);
            });
            table.print(experiment.conclusion());
            if (jsonFile != null) {
                experiment.writeJson(jsonFile);
            }
            if (plotFile != null) {
                experiment.writePlot(plotFile);
            }
        }
    }

    private Trainer trainerFor(WholeGraph graph) {
        if (Evaluation.recipe(graph) == Recipe.BRISK
                && !command.commandLine().getParseResult().hasMatchedOption("--width")) {
            command.findOption("--width").setValue(BRISK_WIDTH);
        }
        return model.trainer(training == Training.MEANS);
    }
}
