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
                .containsOnlyKeys(
                        "whole graph",
                        "dewpoint",
                        "hgc-rc",
                        "hgc-rc w/o semantic embedding",
                        "hgc-rc w/o class partition",
                        "Random-HG",
                        "K-Center-HG",
                        "Coarsening-HG");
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
    void scoresAGivenSnapshotAndMetapathStatistics() throws IOException {
        Path snapshot = folder.resolve("snapshot.safetensors");
        Run.of("condense", events, "--config", config, "--ratio", 0.05, "--out", snapshot)
                .succeeds();
        assertThat(micro(evaluate("--snapshot", snapshot, "--no-whole", "--train-on", "means")
                        .get("snapshot")))
                .isGreaterThan(70);
        assertThat(micro(evaluate("--ratio", 0.05, "--no-whole", "--no-baselines", "--train-on", "metapaths")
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
        Run.of(Stream.concat(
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
                .succeeds();
        return Tree.parseJson(Files.readString(json)).get("results").list().stream()
                .collect(Collectors.toMap(result -> result.get("method").text(), result -> result));
    }

    private static double micro(Tree result) {
        return Double.parseDouble(result.get("micro_f1").text());
    }
}
