package dev.dewpoint.job;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.input.datasets.FileIds;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.snapshot.WholeGraphFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What follows from the file of an export, wherever its graph came from. */
public record ExportedFile(Path path) {
    /** One line on how much it holds. */
    public String summary() throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            TensorReader file = TensorReader.of(channel);
            Tree metadata = metadataOf(file);
            return String.format(
                    Locale.ROOT,
                    "%,d nodes and %,d edges, with %,d events rejected",
                    metadata.get("nodes").children().values().stream()
                            .mapToLong(Tree::count)
                            .sum(),
                    file.names().stream()
                            .filter(name -> name.startsWith("edge_index/"))
                            .mapToLong(name -> file.get(name, Dtype.I64).side(1))
                            .sum(),
                    metadata.get("rejected").count());
        }
    }

    /** As CSV. */
    public void saveIds(Path idsFile) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            TensorReader file = TensorReader.of(channel);
            Map<String, Tree> counts = metadataOf(file).get("nodes").children();
            List<String> types = List.copyOf(counts.keySet());
            List<List<String>> ids = types.stream()
                    .map(type -> FileIds.read(
                            file, type, file.get("x/" + type, Dtype.F32).side(0)))
                    .toList();
            OutputFile.write(idsFile, out -> WholeGraphFile.writeIds(types, ids, out));
        }
    }

    static Tree metadataOf(TensorReader file) {
        return Tree.parseJson(file.metadata().get(SnapshotFile.METADATA_KEY).text());
    }
}
