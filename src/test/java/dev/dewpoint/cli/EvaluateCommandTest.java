package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.generated.EvolvingGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvaluateCommandTest {
    private Path folder;
    private Path events;
    private Path config;
    private List<String> printed = List.of();

    @BeforeEach
    void writeFiles(@TempDir Path temporary) throws IOException {
        folder = temporary;
        List<Event> generated = new ArrayList<>();
        new EvolvingGraph(0, 16, generated::add).grow(1200);
        events = Run.writeEvents(EvolvingGraph.schema(16), generated, folder.resolve("events.jsonl"));
        config = Run.writeConfig(ConfigSource.empty().resolve(EvolvingGraph.schema(16)), folder.resolve("config.yaml"));
    }

    @Test
    void comparesTheMethodsAndWritesJsonAndAPlot() throws Exception {
        Path plot = folder.resolve("plot.svg");
        Map<String, Tree> results = evaluate("--ratios", "5%", "--ablations", "--plot", plot);
        assertThat(results)
                .containsKeys(
                        "whole graph",
                        "dewpoint",
                        "hgc-rc",
                        "hgc-rc w/o semantic embedding",
                        "hgc-rc w/o class partition",
                        "Random-HG",
                        "K-Center-HG",
                        "Coarsening-HG",
                        "random sample",
                        "no edges",
                        "constant answer");
        // Chance is 12.5.
        assertThat(micro(results.get("whole graph"))).isGreaterThan(90);
        assertThat(micro(results.get("dewpoint"))).isGreaterThan(85).isGreaterThan(micro(results.get("Random-HG")));
        assertThat(results.get("Coarsening-HG").get("rows").count())
                .isEqualTo(results.get("Random-HG").get("rows").count())
                .isEqualTo(154);
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(plot.toFile())
                        .getElementsByTagName("polyline")
                        .getLength())
                .isEqualTo(results.size());
    }

    @Test
    void aRareClassIsRankedBesideTheRivalsAndTheConstantAnswer() throws IOException {
        writeReviews(2000);
        Map<String, Tree> results = evaluate("--ratio", 0.05, "--no-baselines");
        assertThat(printed.get(2)).containsPattern("bytes +AUROC +avg. precision");
        assertThat(printed.get(1)).contains("is 32 wide, gets up to 200 steps");
        assertThat(figure(results.get("whole graph"), "auroc")).isGreaterThan(85);
        assertThat(figure(results.get("dewpoint"), "auroc")).isGreaterThan(80);
        assertThat(figure(results.get("dewpoint"), "average_precision")).isGreaterThan(30);
        Tree constant = results.get("constant answer");
        assertThat(figure(constant, "auroc")).isEqualTo(50);
        assertThat(figure(constant, "average_precision")).isEqualTo(10);
        assertThat(micro(constant)).isEqualTo(90);

        assertThat(figure(results.get("no edges"), "auroc")).isBetween(49.0, 51.0);
        assertThat(results.get("no edges").get("beats_constant").flag()).isFalse();
        assertThat(results.get("no edges").get("bytes").count()).isEqualTo(1000 * 4 * (1 + 2));
        assertThat(results.get("random sample").get("training_rows").count())
                .isEqualTo(results.get("dewpoint").get("training_rows").count());
        assertThat(printed.get(printed.size() - 2))
                .startsWith("No better than the constant answer:")
                .contains("no edges")
                .doesNotContain("dewpoint");
        assertThat(printed.get(printed.size() - 1)).startsWith("At 5% the snapshot loses ");
    }

    @Test
    void aLargeGraphGetsMoreStepsOfANarrowerModelAndOneSeedWithoutBaselines() throws IOException {
        writeReviews(25_000);
        Run run = Run.of("evaluate", events, "--config", config, "--epochs", 2, "--no-rivals");
        assertThat(run.succeeds().out())
                .contains("is 64 wide, gets up to 8 steps", "whole graph")
                .doesNotContain("+-", "Random-HG");
    }

    @Test
    void aHigherRatioIsTriedWhereTheSnapshotFallsShort() throws IOException {
        Map<String, Tree> results =
                evaluate("--ratio", 0.002, "--no-baselines", "--method", "hgc-rc", "--train-on", "means");
        Tree higher = results.get("hgc-rc at 4x the ratio");
        assertThat(figure(higher, "ratio")).isEqualTo(0.008);
        assertThat(higher.get("rows").count())
                .isGreaterThan(results.get("hgc-rc").get("rows").count());
        assertThat(printed.get(printed.size() - 1)).contains("At 0.2% the snapshot loses", "; at 0.8% it ");
    }

    /** A tenth of the reviews are spam, and only their writers' features hint at it. */
    private void writeReviews(int count) throws IOException {
        Files.writeString(config, """
                name: reviews
                nodes: {review: {features: 1}, user: {features: 1}}
                relations: {wrote: {from: user, to: review}}
                target: {type: review, classes: [fine, spam]}
                """);
        Random random = new Random(0);
        StringBuilder lines = new StringBuilder();
        for (int id = 0; id < count; id++) {
            boolean spam = id % 10 == 0;
            lines.append("""
                    {"kind":"node","type":"review","id":%1$s,"features":[%5$s]}
                    {"kind":"node","type":"user","id":%1$s,"features":[%2$s]}
                    {"kind":"edge","relation":"wrote","src":%1$s,"dst":%1$s}
                    {"kind":"label","id":%1$s,"label":"%3$s","split":"%4$s"}
                    """.formatted(
                            id,
                            random.nextGaussian() + (spam ? 2 : 0),
                            spam ? "spam" : "fine",
                            id < count / 2 ? "train" : id < count * 5 / 8 ? "val" : "test",
                            Math.floor(id / 10.0) / 100));
        }
        Files.writeString(events, lines);
    }

    @Test
    void scoresAGivenSnapshotAndMetapathStatistics() throws IOException {
        Path snapshot = folder.resolve("snapshot.safetensors");
        Run.of("condense", events, "--config", config, "--ratio", 0.05, "--out", snapshot)
                .succeeds();
        Map<String, Tree> results =
                evaluate("--snapshot", snapshot, "--no-whole", "--no-rivals", "--train-on", "means");
        assertThat(results).containsOnlyKeys("snapshot", "constant answer");
        assertThat(micro(results.get("snapshot"))).isGreaterThan(70);
        assertThat(results.get("snapshot").get("bytes").count()).isEqualTo(Files.size(snapshot));
        assertThat(micro(evaluate(
                                "--ratio",
                                0.05,
                                "--no-whole",
                                "--no-baselines",
                                "--no-rivals",
                                "--train-on",
                                "metapaths")
                        .get("dewpoint")))
                .isGreaterThan(85);
        Run.of("evaluate", events, "--config", config, "--snapshot", snapshot, "--train-on", "metapaths")
                .failsWith(1, "metapath_mean/paper: the file lacks this tensor");
    }

    @Test
    void aSavedEncoderGivesTheSameSnapshotAndHeldOutLabelsDoNotShapeIt() throws IOException {
        Path encoder = folder.resolve("encoder.safetensors");
        byte[] trained = condense("--set", "condense.encoder=trained", "--save-encoder", encoder);
        assertThat(condense("--set", "condense.encoder=" + encoder)).isEqualTo(trained);
        assertThat(condense()).isNotEqualTo(trained);

        Files.write(
                events,
                Files.readAllLines(events).stream()
                        .map(line -> line.contains("\"val\"")
                                ? line.replaceAll("\"label\":\"\\w+\"", "\"label\":\"algebra\"")
                                : line)
                        .toList());
        assertThat(condense("--set", "condense.encoder=trained")).isEqualTo(trained);

        Run.of(
                        "run",
                        config,
                        "--method",
                        "hgc-rc",
                        "--set",
                        "nodes.paper.features=3",
                        "--set",
                        "condense.encoder=" + encoder)
                .failsWith(1, "was trained on other types");
        Run.of("run", config, "--method", "hgc-rc", "--set", "condense.encoder=trained")
                .failsWith(2, "the service trains none");
    }

    /** Returns the members file. */
    private byte[] condense(Object... options) throws IOException {
        Path members = folder.resolve("members.csv");
        Run.of(Stream.concat(
                                Stream.of(
                                        "condense",
                                        events,
                                        "--config",
                                        config,
                                        "--method",
                                        "hgc-rc",
                                        "--ratio",
                                        0.05,
                                        "--width",
                                        16,
                                        "--epochs",
                                        10,
                                        "--out",
                                        folder.resolve("out"),
                                        "--members",
                                        members),
                                Stream.of(options))
                        .toArray())
                .succeeds();
        return Files.readAllBytes(members);
    }

    @Test
    void aGraphWithoutTestNodesIsRefused() throws IOException {
        Files.write(
                events,
                Files.readAllLines(events).stream()
                        .filter(line -> !line.contains("\"test\""))
                        .toList());
        Run.of("evaluate", events, "--config", config).failsWith(1, "no labels of the split test");
    }

    private Map<String, Tree> evaluate(Object... options) throws IOException {
        Path json = folder.resolve("results.json");
        printed = Run.of(Stream.concat(
                                Stream.of(
                                        "evaluate",
                                        events,
                                        "--config",
                                        config,
                                        "--seeds",
                                        1,
                                        "--width",
                                        32,
                                        "--epochs",
                                        200,
                                        "--json",
                                        json),
                                Stream.of(options))
                        .toArray())
                .succeeds()
                .out()
                .lines()
                .toList();
        return Tree.parseJson(Files.readString(json)).get("results").list().stream()
                .collect(Collectors.toMap(result -> result.get("method").text(), result -> result));
    }

    private static double micro(Tree result) {
        return figure(result, "micro_f1");
    }

    private static double figure(Tree result, String key) {
        return Double.parseDouble(result.get(key).text());
    }
}
