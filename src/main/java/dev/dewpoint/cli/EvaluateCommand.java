package dev.dewpoint.cli;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.LoadedGraph;
import dev.dewpoint.learn.evaluation.CondensedGraph.Training;
import dev.dewpoint.learn.evaluation.Evaluation;
import dev.dewpoint.learn.evaluation.Experiment;
import dev.dewpoint.learn.evaluation.Result;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "evaluate",
        description = "Trains SeHGNN on snapshots of INPUT, and scores it on the whole graph's test nodes.")
final class EvaluateCommand extends BaseCommand {
    private static final String LINE = "%-30s %6s %9s %9s %11s %14s %14s %9s %8s%n";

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
            description = "How often to condense and train, from --seed up (default: ${DEFAULT-VALUE}).")
    private int seeds = 3;

    @Option(
            names = "--train-on",
            paramLabel = "WHAT",
            description =
                    "draw: a fresh graph from the snapshot in each pass (the default); means: the snapshot as it is; metapaths: its rows' exact metapath statistics.")
    private Training training = Training.DRAW;

    @Option(names = "--snapshot", paramLabel = "FILE", description = "Scores this snapshot, instead of condensing.")
    private @Nullable Path snapshotFile;

    @Option(names = "--no-whole", description = "Leaves out training on the whole graph, which takes longest.")
    private boolean noWhole;

    @Option(names = "--no-baselines", description = "Leaves out Random-HG, K-Center-HG and Coarsening-HG.")
    private boolean noBaselines;

    @Option(names = "--ablations", description = "Adds hgc-rc without semantic embedding, and without class partition.")
    private boolean ablations;

    @Option(names = "--json", paramLabel = "FILE", description = "Also writes the results as JSON.")
    private @Nullable Path jsonFile;

    @Option(
            names = "--plot",
            paramLabel = "FILE",
            description = "Also plots accuracy against ratio or, with --follow, time, as SVG.")
    private @Nullable Path plotFile;

    @Mixin
    private FollowOptions following = new FollowOptions();

    @Mixin
    private TrainingOptions model = new TrainingOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    @Override
    void run() throws IOException {
        Trainer trainer = model.trainer();
        TrainingOptions.checked("--seeds", seeds, 1000);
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
            Experiment experiment = new Experiment(graph, loaded.configOfGraph(), trainer, training, seeds, progress);
            printHeading();
            experiment.run(new Experiment.Plan(snapshotFile, !noWhole, wanted, ablations, !noBaselines), result -> {
                progress.close();
                print(result);
            });
            if (jsonFile != null) {
                experiment.writeJson(jsonFile);
            }
            if (plotFile != null) {
                experiment.writePlot(plotFile);
            }
        }
    }

    private void printHeading() {
        out().println(
                        switch (training) {
                            case DRAW ->
                                "Training on a fresh draw from the snapshot in each pass; --train-on means takes it as it is.";
                            case MEANS -> "Training on the snapshot as it is.";
                            case METAPATHS ->
                                "Training on the rows' exact metapath means, with fresh noise of their spread in each pass.";
                        });
        out().printf(LINE, "method", "ratio", "rows", "training", "edges", "micro-F1", "macro-F1", "condense", "train");
    }

    private void print(Result result) {
        Map<String, Object> figures = result.toMap();
        BiFunction<String, String, String> shown =
                (format, key) -> String.format(Locale.ROOT, format, figures.get(key), figures.get(key + "_std"));
        String score = seeds > 1 ? "%.2f +- %.2f" : "%.2f";
        out().printf(
                        LINE,
                        result.method(),
                        String.format(Locale.ROOT, "%.3g%%", 100 * result.ratio()),
                        shown.apply("%,d", "rows"),
                        shown.apply("%,d", "training_rows"),
                        shown.apply("%,d", "edges"),
                        shown.apply(score, "micro_f1"),
                        shown.apply(score, "macro_f1"),
                        result.condensingSeconds().isEmpty() ? "" : shown.apply("%.1f s", "condensing_seconds"),
                        shown.apply("%.1f s", "training_seconds"));
    }
}
