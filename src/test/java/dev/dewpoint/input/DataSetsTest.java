package dev.dewpoint.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.Split;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.io.Progress;
import dev.dewpoint.testing.DataSetFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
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
}
