package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.input.Input;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import dev.dewpoint.testing.RandomHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CondenseCommandTest {
    private final RandomHistory history = new RandomHistory(5, 1, 200, 0.1);
    private Path folder;
    private Path config;
    private Path events;
    private Path out;
    private Path members;

    @BeforeEach
    void writeFiles(@TempDir Path temporary) throws IOException {
        folder = temporary;
        config = Run.writeConfig(history.config(), folder.resolve("config.yaml"));
        events = Run.writeEvents(history.config().schema(), history.growth(), folder.resolve("events.jsonl"));
        out = folder.resolve("out.safetensors");
        members = folder.resolve("members.csv");
    }

    @Test
    void condensesEventsHoweverTheFileWasSaved() throws IOException {
        assertThat(Run.of("condense", events, "--config", config, "--out", out, "--members", members)
                        .succeeds()
                        .out())
                .contains("true ratio");
        byte[] expected = Files.readAllBytes(out);
        Promises.check(
                new NaiveGraph(history.config().schema(), history.growth()),
                history.config().condense(),
                expected,
                Files.readAllBytes(members));

        Files.writeString(events, "\uFEFF" + Files.readString(events).strip().replace("\n", " \r\n\r\n"));
        Run.of("condense", events, "--config", config, "--out", out).succeeds();
        assertThat(out).hasBinaryContent(expected);
    }

    @Test
    void aBadLineFailsUnlessItIsSkipped() throws IOException {
        Files.writeString(events, "\n{\"kind\":\"vertex\"}\n", StandardOpenOption.APPEND);
        Run.of("condense", events, "--config", config, "--out", out)
                .failsWith(1, "line " + (history.growth().size() + 2) + ": unknown kind");
        assertThat(folder.toFile().list()).containsOnly("config.yaml", "events.jsonl");

        assertThat(Run.of("condense", events, "--config", config, "--out", out, "--skip-bad-lines")
                        .succeeds()
                        .err())
                .contains("Bad lines skipped: 1");
        assertThat(metadata().get("rejected").count()).isOne();
    }

    @Test
    void badUsageIsToldApartFromFailure() {
        Run.of("condense", events, "--out", out).failsWith(2, "--config");
        Run.of("condense", events, "--config", config, "--out", out, "--ratio", "7")
                .failsWith(2, "condense.ratio");
        Run.of("condense", events, "--config", config, "--out", events).failsWith(2, "is named twice");
        Run.of("condense", events).failsWith(2, "--out");
        Run.of().failsWith(2, "condense");
        Run.of("condense", folder.resolve("none"), "--out", out).failsWith(1, "no such file");
        Run.of("condense", events, "--config", config, "--out", folder.resolve("none/out"))
                .failsWith(1, "its folder does not exist");
    }

    @Test
    void readsAGraphFileWithIntegerLabelsCountedNodesAndRepeatedEdges() throws IOException {
        Path file = writeGraphFile(1);
        Run.of("condense", file, "--out", out, "--members", members, "--ratio", "1")
                .succeeds();
        WholeGraph graph = new Input(file.toString()).readGraph(schema -> schema, Progress.NONE);
        assertThat(graph.schema().relationNames()).containsExactly("sells");
        assertThat(graph.splits()).containsExactly(Split.TRAIN, null, Split.TRAIN);
        List<Event> asEvents = new ArrayList<>();
        graph.forEachEvent(asEvents::add);
        NaiveGraph naive = new NaiveGraph(graph.schema(), asEvents);
        assertThat(naive.edges()).hasSize(3);
        Promises.check(
                naive,
                new Config.Condense(1, new Method.Dewpoint(), 0, Long.MAX_VALUE),
                Files.readAllBytes(out),
                Files.readAllBytes(members));
        assertThat(metadata().get("encodings").get("shop").text()).isEqualTo("sha256");
    }

    @Test
    void aDamagedGraphFileIsRefusedByItsTensor() throws IOException {
        Run.of("condense", writeGraphFile(3), "--out", out)
                .failsWith(1, "edge_index/shop/sells/item: has 3 at position 2; expected 0 to 2");
        Path file = writeGraphFile(1);
        Run.of("condense", file, "--out", out, "--set", "nodes={item: {features: 5}, shop: {}}")
                .failsWith(1, "item has 2 features, and the config says 5");
        byte[] whole = Files.readAllBytes(file);
        Run.of("condense", Files.write(file, Arrays.copyOf(whole, whole.length - 2)), "--out", out)
                .failsWith(1, "the file ends before");
        Run.of("condense", Files.write(file, Arrays.copyOf(whole, 20)), "--out", out)
                .failsWith(1, "cut short");
    }

    @Test
    void readsAnHgbFolderAndDropsItsReverses() throws IOException {
        Path hgb = Files.createDirectory(folder.resolve("hgb"));
        Files.writeString(hgb.resolve("info.dat"), """
                {"node.dat": {"node type": {"0": "movie", "1": "actor"}, "odd": NaN},
                 "link.dat": {"link type": {"0": {"meaning": "movie->actor"}, "1": {"meaning": "actor->movie"}}},
                 "label.dat": {"node type": {"0": {"0": "Drama", "1": "Comedy"}}}}""");
        Files.writeString(hgb.resolve("node.dat"), "0\tA\t0\t0,0.0,0.05\n1\tB\t0\t-2,1e1,0\n2\tC\t1\n");
        Files.writeString(hgb.resolve("link.dat"), "0\t2\t0\t1.0\n2\t0\t1\t1.0\n");
        Files.writeString(hgb.resolve("label.dat"), "0\tA\t0\t1,0\n");
        WholeGraph graph = new Input(hgb.toString()).readGraph(schema -> schema, Progress.NONE);
        assertThat(graph.schema().relationNames()).containsExactly("movie_actor");
        assertThat(graph.schema().multilabel()).isTrue();
        assertThat(Stream.of(0, 1).map(graph.features().get(0)::get).map(row -> Packed.unpack(row, 3)))
                .containsExactly(new float[] {0, 0, 0.05f}, new float[] {-2, 10, 0});

        Files.writeString(hgb.resolve("link.dat"), "0\t9\t0\t1.0\n", StandardOpenOption.APPEND);
        Run.of("condense", hgb, "--out", out).failsWith(1, "link.dat, line 3: the node 9 is not in node.dat");
    }

    @Test
    void condensesTheDblpBenchmarkWithNoConfig() throws IOException {
        Path zip = Path.of("../shared/data/DBLP.zip");
        assumeTrue(Files.exists(zip), "the benchmark's DBLP.zip is not at " + zip);
        assertThat(Run.of("condense", zip, "--out", out).succeeds().out()).contains("26,128", "58 training rows");
        assertThat(metadata().get("settings").get("relations").children())
                .containsOnlyKeys("author_paper", "paper_term", "paper_venue");
    }

    @Test
    void theIdentityCodeIsTheBitsOfSha256() {
        // SHA-256 of "abc" starts with ba: 1011 1010.
        float high = 1 / 16f;
        assertThat(IdentityCode.of("abc")).hasSize(256).startsWith(high, -high, high, high, high, -high, high, -high);
    }

    private Tree metadata() throws IOException {
        return Tree.parseJson(TensorReader.of(Files.readAllBytes(out))
                .metadata()
                .get("dewpoint")
                .text());
    }

    private Path writeGraphFile(long lastItem) throws IOException {
        byte[] bytes = new TensorWriter()
                .add("x/item", Dtype.F32, values -> values.putFloats(new float[] {1, 2, 3, 4, 0, 0}), 3, 2)
                .add("y/item", Dtype.I64, values -> LongStream.of(1, -1, 0).forEach(values::putLong), 3)
                .add("train_mask/item", Dtype.BOOL, values -> values.putBytes(new byte[] {1, 1, 1}), 3)
                .add(
                        "edge_index/shop/sells/item",
                        Dtype.I64,
                        values -> LongStream.of(0, 0, 1, 0, 0, lastItem).forEach(values::putLong),
                        2,
                        3)
                .add(
                        "edge_index/item/rev_sells/shop",
                        Dtype.I64,
                        values -> LongStream.of(0, 0, 1, 0, 0, 1).forEach(values::putLong),
                        2,
                        3)
                .toBytes(
                        Map.of(
                                "dewpoint",
                                "{\"format\":1,\"target\":\"item\",\"classes\":[\"a\",\"b\"],\"multilabel\":false,\"num_nodes\":{\"shop\":2}}"));
        return Files.write(folder.resolve("graph.safetensors"), bytes);
    }
}
