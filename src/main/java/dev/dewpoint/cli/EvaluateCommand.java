package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.config.Method;
import dev.dewpoint.learn.evaluation.CondensedGraph.Training;
import dev.dewpoint.learn.evaluation.Contender;
import dev.dewpoint.learn.evaluation.Evaluation;
import dev.dewpoint.learn.evaluation.Result;
import dev.dewpoint.learn.evaluation.TrainedEncoder;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
                    "draw: a fresh graph from the snapshot each epoch (the default); means: the snapshot as it is; metapaths: its rows' exact metapath statistics.")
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

    private final List<Result> results = new ArrayList<>();

    /** By seed. One serves every ratio, and its training counts in the time of each. */
    private final Map<Long, Timed> encoders = new HashMap<>();

    private record Timed(Encoder encoder, double seconds) {}

    private interface Attempt {
        Evaluation.Trial run(long seed, List<Double> condensingSeconds) throws IOException;
    }

    @Override
    void run() throws IOException {
        Trainer trainer = model.trainer();
        TrainingOptions.checked("--seeds", seeds, 1000);
        List<Double> wanted = ratios.stream().map(ConfigSource::parseRatio).toList();
        List<Path> read = Stream.concat(inputs.files().stream(), Stream.ofNullable(snapshotFile))
                .toList();
        OutputOptions.checkAll(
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
            InputOptions.Loaded loaded = inputs.load(inputs.open(), inputs.source(overrides), badLines, progress);
            badLines.summarise();
            WholeGraph graph = Evaluation.withValidation(loaded.graph());
            if (!graph.equals(loaded.graph())) {
                out().println("The graph has no validation nodes, so every fifth training node is one."
                        + (snapshotFile == null ? "" : " The snapshot may have seen them."));
            }
            compare(
                    new Evaluation(graph, trainer),
                    graph,
                    Encoders.isToBeTrained(loaded.config().condense().method())
                            ? loaded.config()
                            : Encoders.loaded(loaded.config()),
                    wanted.isEmpty() ? List.of(loaded.config().condense().ratio()) : wanted,
                    progress);
        }
        writeFiles(trainer);
    }

    private void compare(
            Evaluation evaluation, WholeGraph graph, Config config, List<Double> wanted, ProgressDisplay progress)
            throws IOException {
        out().println(
                        switch (training) {
                            case DRAW ->
                                "Training on a fresh draw from the snapshot each epoch; --train-on means takes it as it is.";
                            case MEANS -> "Training on the snapshot as it is.";
                            case METAPATHS ->
                                "Training on the rows' exact metapath means, with fresh noise of their spread each epoch.";
                        });
        out().printf(LINE, "method", "ratio", "rows", "training", "edges", "micro-F1", "macro-F1", "condense", "train");
        long firstSeed = config.condense().seed();
        Path given = snapshotFile;
        if (given != null) {
            measure(
                    "snapshot",
                    evaluation.ratioOf(given),
                    firstSeed,
                    progress,
                    (seed, seconds) -> evaluation.ofSnapshot(given, training, seed));
        }
        if (!noWhole) {
            measure(Evaluation.WHOLE_GRAPH, 1, firstSeed, progress, (seed, seconds) -> evaluation.ofWholeGraph(seed));
        }
        Path scratch = Files.createTempFile(TempFolders.forFiles(), "dewpoint", ".safetensors");
        scratch.toFile().deleteOnExit();
        for (double ratio : given == null ? wanted : List.<Double>of()) {
            for (Contender contender : contenders(config.condense().method())) {
                // Baselines are what users would do without Dewpoint, so they train on their graphs as they are.
                Training used = contender.baseline() == null ? training : Training.MEANS;
                measure(contender.title(), ratio, firstSeed, progress, (seed, seconds) -> {
                    Contender ready = contender;
                    double encoderSeconds = 0;
                    if (Encoders.isToBeTrained(contender.method())) {
                        Timed encoder = encoders.computeIfAbsent(seed, unused -> trainEncoder(graph, seed));
                        ready = new Contender(
                                contender.title(), Encoders.using(contender.method(), encoder.encoder()), null);
                        encoderSeconds = encoder.seconds();
                    }
                    long start = System.nanoTime();
                    ready.write(graph, config, ratio, seed, used == Training.METAPATHS, scratch);
                    seconds.add(encoderSeconds + (System.nanoTime() - start) / 1e9);
                    return evaluation.ofSnapshot(scratch, used, seed);
                });
            }
        }
    }

    private Timed trainEncoder(WholeGraph graph, long seed) {
        long start = System.nanoTime();
        return new Timed(TrainedEncoder.train(graph, model.trainer(), seed), (System.nanoTime() - start) / 1e9);
    }

    private List<Contender> contenders(Method method) {
        List<Contender> contenders = new ArrayList<>(List.of(Contender.of(method)));
        if (ablations && method instanceof Method.HgcRc paper) {
            contenders.addAll(Contender.ablations(paper));
        } else if (ablations) {
            contenders.add(Contender.of(Method.HgcRc.PAPER));
            contenders.addAll(Contender.ablations(Method.HgcRc.PAPER));
        }
        contenders.addAll(noBaselines ? List.of() : Contender.baselines());
        return contenders;
    }

    private void measure(String title, double ratio, long firstSeed, ProgressDisplay progress, Attempt attempt)
            throws IOException {
        Result result = new Result(title, ratio, new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < seeds; index++) {
            progress.report(title, index, seeds);
            result.trials().add(attempt.run(firstSeed + index, result.condensingSeconds()));
        }
        progress.close();
        results.add(result);
        Map<String, Object> figures = result.toMap();
        BiFunction<String, String, String> shown =
                (format, key) -> String.format(Locale.ROOT, format, figures.get(key), figures.get(key + "_std"));
        String score = seeds > 1 ? "%.2f +- %.2f" : "%.2f";
        out().printf(
                        LINE,
                        title,
                        String.format(Locale.ROOT, "%.3g%%", 100 * ratio),
                        shown.apply("%,d", "rows"),
                        shown.apply("%,d", "training_rows"),
                        shown.apply("%,d", "edges"),
                        shown.apply(score, "micro_f1"),
                        shown.apply(score, "macro_f1"),
                        result.condensingSeconds().isEmpty() ? "" : shown.apply("%.1f s", "condensing_seconds"),
                        shown.apply("%.1f s", "training_seconds"));
    }

    private void writeFiles(Trainer trainer) throws IOException {
        if (jsonFile != null) {
            Map<String, Object> report = new TreeMap<>(Map.of(
                    "version", Version.CURRENT,
                    "trained_on", training.name().toLowerCase(Locale.ROOT),
                    "seeds", seeds,
                    "width", trainer.shape().width(),
                    "results", results.stream().map(Result::toMap).toList()));
            OutputFile.write(
                    jsonFile,
                    channel -> Channels.newOutputStream(channel).write((Tree.toJson(report) + "\n").getBytes(UTF_8)));
        }
        if (plotFile != null) {
            OutputFile.write(plotFile, channel -> Result.plot(results).write(Channels.newOutputStream(channel)));
        }
    }
}
