package dev.dewpoint.learn.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.learn.evaluation.CondensedGraph.Training;
import dev.dewpoint.learn.evaluation.Result.Kind;
import dev.dewpoint.learn.model.Score;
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
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares ways to train for one graph, each over several seeds from the config's up. */
public final class Experiment {
    /** By how much a lone ratio is raised where it falls short, to learn whether that helps. */
    private static final int RAISE = 4;

    private final WholeGraph graph;
    private final Config config;
    private final Trainer trainer;
    private final Training training;
    private final int seeds;
    private final Progress progress;
    private final Evaluation evaluation;
    private final Evaluation.Trial constant;
    private final List<Result> results = new ArrayList<>();

    /** By seed. One serves every ratio, and its training counts in the time of each. */
    private final Map<Long, Timed> encoders = new HashMap<>();

    /**
     * What to compare.
     *
     * @param snapshotFile scored in place of all condensing
     * @param ratios empty for the config's
     * @param rivals a random sample, features with no edges and, where a lone ratio falls short, a higher one
     */
    public record Plan(
            @Nullable Path snapshotFile,
            boolean wholeGraph,
            List<Double> ratios,
            boolean ablations,
            boolean baselines,
            boolean rivals) {}

    private record Timed(Encoder encoder, double seconds) {}

    private interface Attempt {
        Evaluation.Trial run(long seed, List<Double> condensingSeconds) throws IOException;
    }

    /** {@code graph} has validation nodes. */
    public Experiment(WholeGraph graph, Config config, Trainer trainer, Training training, int seeds, Progress progress)
            throws IOException {
        evaluation = new Evaluation(graph, trainer);
        constant = evaluation.ofConstant();
        this.graph = graph;
        this.config = Encoders.isToBeTrained(config.condense().method()) ? config : Encoders.loaded(config);
        this.trainer = trainer;
        this.training = training;
        this.seeds = seeds;
        this.progress = progress;
    }

    public Evaluation evaluation() {
        return evaluation;
    }

    /** The score of the constant answer, which has the measures that all will have. */
    public Score constant() {
        return constant.score();
    }

    public Conclusion conclusion() {
        return new Conclusion(results, constant());
    }

    /** {@code measured} gets each result as soon as it is known. */
    public void run(Plan plan, Consumer<Result> measured) throws IOException {
        Path given = plan.snapshotFile();
        if (given != null) {
            measured.accept(measure(
                    "snapshot",
                    Kind.SNAPSHOT,
                    evaluation.ratioOf(given),
                    (seed, seconds) -> evaluation.ofSnapshot(given, training, seed)));
        }
        if (plan.wholeGraph()) {
            measured.accept(
                    measure("whole graph", Kind.WHOLE_GRAPH, 1, (seed, seconds) -> evaluation.ofWholeGraph(seed)));
        }
        Path scratch = Files.createTempFile(TempFolders.forFiles(), "dewpoint", ".safetensors");
        scratch.toFile().deleteOnExit();
        if (given == null) {
            condenseAll(plan, scratch, measured);
        }
        if (plan.rivals()) {
            measureRivals(given == null, scratch, measured);
        }
        results.add(new Result("constant answer", Kind.CONSTANT, 1, List.of(constant), List.of()));
        measured.accept(results.get(results.size() - 1));
    }

    public void writeJson(Path file) throws IOException {
        Map<String, Object> report = new TreeMap<>(Map.of(
                "version", Version.CURRENT,
                "trained_on", training.name().toLowerCase(Locale.ROOT),
                "seeds", seeds,
                "width", trainer.shape().width(),
                "measure", constant().leading().key(),
                "conclusion", conclusion().sentence(),
                "results",
                        results.stream().map(result -> result.toMap(constant())).toList()));
        OutputFile.write(
                file, channel -> Channels.newOutputStream(channel).write((Tree.toJson(report) + "\n").getBytes(UTF_8)));
    }

    public void writePlot(Path file) throws IOException {
        OutputFile.write(file, channel -> Result.plot(results).write(Channels.newOutputStream(channel)));
    }

    private void condenseAll(Plan plan, Path scratch, Consumer<Result> measured) throws IOException {
        Contender own = Contender.of(config.condense().method());
        for (double ratio : plan.ratios().isEmpty() ? List.of(config.condense().ratio()) : plan.ratios()) {
            for (Contender contender : contenders(plan)) {
                Kind kind = contender.equals(own) ? Kind.SNAPSHOT : Kind.OTHER_SNAPSHOT;
                measured.accept(measure(contender.title(), kind, ratio, condensing(contender, ratio, scratch)));
            }
        }
    }

    private void measureRivals(boolean mayCondense, Path scratch, Consumer<Result> measured) throws IOException {
        List<Result> snapshots = results.stream()
                .filter(result -> result.kind() == Kind.SNAPSHOT)
                .toList();
        double higher = RAISE * snapshots.get(0).ratio();
        if (mayCondense && snapshots.size() == 1 && higher <= 1 && conclusion().wantsHigherRatio()) {
            Contender own = Contender.of(config.condense().method());
            measured.accept(measure(
                    own.title() + " at " + RAISE + "x the ratio",
                    Kind.SNAPSHOT,
                    higher,
                    condensing(own, higher, scratch)));
        }
        for (Result snapshot : snapshots) {
            int count = (int) snapshot.size().trainingRows();
            measured.accept(measure(
                    "random sample",
                    Kind.RANDOM_SAMPLE,
                    snapshot.ratio(),
                    (seed, seconds) -> evaluation.ofRandomSample(count, seed)));
        }
        measured.accept(measure("no edges", Kind.NO_EDGES, 1, (seed, seconds) -> evaluation.ofNoEdges(seed)));
    }

    private List<Contender> contenders(Plan plan) {
        Method method = config.condense().method();
        List<Contender> contenders =
                new ArrayList<>(plan.ablations() ? Contender.withAblations(method) : List.of(Contender.of(method)));
        contenders.addAll(plan.baselines() ? Contender.baselines() : List.of());
        return contenders;
    }

    private Attempt condensing(Contender contender, double ratio, Path scratch) {
        // Baselines are what users would do without Dewpoint, so they train on their graphs as they are.
        Training used = contender.baseline() == null ? training : Training.MEANS;
        return (seed, seconds) -> {
            Contender ready = contender;
            double encoderSeconds = 0;
            if (Encoders.isToBeTrained(contender.method())) {
                Timed encoder = encoders.computeIfAbsent(seed, this::trainEncoder);
                ready = new Contender(contender.title(), Encoders.using(contender.method(), encoder.encoder()), null);
                encoderSeconds = encoder.seconds();
            }
            long start = System.nanoTime();
            ready.write(graph, config, ratio, seed, used == Training.METAPATHS, scratch);
            seconds.add(encoderSeconds + (System.nanoTime() - start) / 1e9);
            return evaluation.ofSnapshot(scratch, used, seed);
        };
    }

    private Timed trainEncoder(long seed) {
        long start = System.nanoTime();
        return new Timed(TrainedEncoder.train(graph, trainer, seed), (System.nanoTime() - start) / 1e9);
    }

    private Result measure(String title, Kind kind, double ratio, Attempt attempt) throws IOException {
        Result result = new Result(title, kind, ratio, new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < seeds; index++) {
            progress.report(title, index, seeds);
            result.trials().add(attempt.run(config.condense().seed() + index, result.condensingSeconds()));
        }
        results.add(result);
        return result;
    }
}
