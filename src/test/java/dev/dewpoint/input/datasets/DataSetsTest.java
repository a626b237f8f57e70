package dev.dewpoint.input.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.input.Input;
import dev.dewpoint.testing.DataSetFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataSetsTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"OGB", "OGB gzipped", "DGL"})
    void eachLayoutGivesTheSameGraph(String layout) throws IOException {
        for (Map.Entry<String, String> file : (layout.equals("DGL") ? DataSetFiles.DGL : DataSetFiles.OGB).entrySet()) {
            boolean gzipped = layout.endsWith("gzipped");
            Path path = folder.resolve("set/" + file.getKey() + (gzipped ? ".gz" : ""));
            Files.createDirectories(path.getParent());
            try (OutputStream out =
                    gzipped ? new GZIPOutputStream(Files.newOutputStream(path)) : Files.newOutputStream(path)) {
                out.write(file.getValue().getBytes(UTF_8));
            }
        }
        WholeGraph graph = new Input(folder.toString()).readGraph(carried -> carried, Progress.NONE);
        assertThat(graph.schema())
                .isEqualTo(new Schema(
                        List.of(new Schema.NodeType("author", 0, false), new Schema.NodeType("paper", 2, false)),
                        List.of(new Schema.Relation("writes", 0, 1, true)),
                        1,
                        List.of("0", "1", "2"),
                        false));
        assertThat(graph.features().get(0).count()).isEqualTo(2);
        assertThat(graph.features().get(1).get(1)).containsExactly(-1e-3f, 2);
        assertThat(graph.edges().get(0).src()).containsExactly(0, 1, 1);
        assertThat(graph.edges().get(0).dst()).containsExactly(0, 2, 2);
        assertThat(graph.classes()).isEqualTo(new int[][] {{1}, {0}, {2}});
        assertThat(graph.splits()).containsExactly(Split.VAL, Split.TEST, Split.TRAIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set/raw", "set/raw/.", "set/raw/node-feat/..", "link", "link/."})
    void ogbHasItsSplitHoweverThePathIsSpelt(String path) throws IOException {
        write(DataSetFiles.OGB);
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("set/raw"));
        assertThat(read(path).splits()).containsExactly(Split.VAL, Split.TEST, Split.TRAIN);
    }

    @Test
    void ogbIsReadAsPygLeavesItButNotWithoutItsSplit() throws IOException {
        write(DataSetFiles.OGB);
        Files.delete(folder.resolve("set/raw/triplet-type-list.csv"));
        Files.move(folder.resolve("set/split"), folder.resolve("set/raw/split"));
        assertThat(read("set").splits()).containsExactly(Split.VAL, Split.TEST, Split.TRAIN);
        assertThat(read("set").schema().relationNames()).containsExactly("writes");
        Files.move(folder.resolve("set/raw/split"), folder.resolve("elsewhere"));
        assertThatThrownBy(() -> read("set")).hasMessageContaining("lacks the folder split");
    }

    @Test
    void dglNumbersNodesByTheirIds() throws IOException {
        write(DataSetFiles.DGL);
        write(Map.of(
                "authors.csv", "name\nb\n9\n10\n",
                "papers.csv", "Unnamed: 0,node_id,label,feat\n0,10,0,1\n1,-1,1,2\n2,9,2,3\n",
                "writes.csv", "src_id,dst_id\nb,9.0\n10,10\n"));
        WholeGraph graph = read("set");
        assertThat(graph.classes()).isEqualTo(new int[][] {{1}, {2}, {0}});
        assertThat(graph.features().get(1).get(0)).containsExactly(2);
        assertThat(graph.edges().get(0).src()).containsExactly(2, 0);
        assertThat(graph.edges().get(0).dst()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "split\n7,1,valid\n8,0,test\n9,2,train",
                "valid_mask,test_mask\n7,1,1,0\n8,0,0,1\n9,2,0,0",
                "is_train,is_val,is_test\n7,1,0,1,0\n8,0,0,0,1\n9,2,1,0,0",
                "train,val,test\n7,1,0,1,0\n8,0,0,0,1\n9,2,1,0,0"
            })
    void dglHasItsSplitUnderOtherNames(String rest) throws IOException {
        write(DataSetFiles.DGL);
        write(Map.of("papers.csv", "node_id,label," + rest));
        assertThat(read("set").splits()).containsExactly(Split.VAL, Split.TEST, Split.TRAIN);
        assertThat(read("set").schema().type(1).features()).isZero();
    }

    @Test
    void hgbGoesByNumbersAndTakesOnlyNamesFromItsInfo() throws IOException {
        write(Map.of(
                "node.dat", "2\t\t1\t5\n0\t\t0\n1\t\t1\t4\n",
                "link.dat", "0\t2\t0\t1.0\n",
                "label.dat", "2\t\t1\t0\n",
                "label.dat.test", "1\t\t1\t1\n"));
        checkHgb("0", "1", "0", "0", "1");
        write(Map.of("info.dat", """
                {"node.dat": {"node type": {"1": "book", "0": "shop"}},
                 "link.dat": {"link type": {"0": {"meaning": "shop-sells"}}},
                 "label.dat": {"node type": {"1": {"1": "verse", "0": "prose"}}}}"""));
        checkHgb("shop", "book", "shop_sells", "prose", "verse");
        write(Map.of(
                "info.dat",
                "node.dat\nTYPE\tMEANING\n0\t\tSHOP\n1\t\tBOOK\n\nLINK\tSTART\tEND\tMEANING\n0\t\t0\t\t1\tSHOP-sells\n\n"
                        + "TYPE\tCLASS\tMEANING\n1\t\t0\t\tprose\n1\t\t1\t\tverse\n"));
        checkHgb("SHOP", "BOOK", "SHOP_sells", "prose", "verse");
    }

    private void checkHgb(String first, String second, String relation, String... classes) throws IOException {
        WholeGraph graph = read("set");
        assertThat(graph.schema())
                .isEqualTo(new Schema(
                        List.of(new Schema.NodeType(first, 0, false), new Schema.NodeType(second, 1, false)),
                        List.of(new Schema.Relation(relation, 0, 1, true)),
                        1,
                        List.of(classes),
                        false));
        assertThat(graph.features().get(1).get(0)).containsExactly(4);
        assertThat(graph.edges().get(0).dst()).containsExactly(1);
        assertThat(graph.classes()).isEqualTo(new int[][] {{1}, {0}});
        assertThat(graph.splits()).containsExactly(Split.TEST, Split.TRAIN);
    }

    private void write(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve("set/" + file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
    }

    private WholeGraph read(String path) throws IOException {
        return new Input(folder + "/" + path).readGraph(carried -> carried, Progress.NONE);
    }
}
