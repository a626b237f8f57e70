package dev.dewpoint.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Config;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a whole graph as a graph file, with the ids of its rows. */
public final class WholeGraphFile {
    private final TensorWriter tensors = new TensorWriter();
    private final Map<String, String> metadata;

    /** A graph, wherever it is kept. Its features and edges are asked for only as they are written. */
    public interface Contents {
        /** By row. */
        List<String> ids(int type);

        /** Dense, row after row. */
        void putFeatures(int type, TensorWriter.Values out);

        /** Per row of the target type, its columns of {@code y}, ascending. */
        int[][] classes();

        /** Per row of the target type; null where it is unlabelled. */
        @Nullable
        Split[] splits();

        long edgeCount(Schema.Direction direction);

        /** The rows of all sources, and then those of all destinations. */
        void putEdges(Schema.Direction direction, TensorWriter.Values out);
    }

    public WholeGraphFile(Config config, Contents contents, Reading reading) {
        Schema schema = config.schema();
        Map<String, Long> nodes = new LinkedHashMap<>();
        for (int type = 0; type < schema.types().size(); type++) {
            addNodes(schema.type(type), type, contents);
            nodes.put(schema.type(type).name(), (long) contents.ids(type).size());
        }
        addLabels(schema, contents.classes(), contents.splits());
        schema.directions().stream()
                .filter(direction -> !direction.reversed())
                .forEach(direction -> tensors.add(
                        "edge_index/" + schema.path(direction),
                        Dtype.I64,
                        out -> contents.putEdges(direction, out),
                        2,
                        contents.edgeCount(direction)));
        Map<String, Object> about =
                SnapshotFile.metadata(new Header(Version.CURRENT, config.settings(), "", 0, reading, nodes));
        about.keySet().removeAll(List.of("epoch", "lineage"));
        metadata = Map.of(SnapshotFile.METADATA_KEY, Tree.toJson(about));
    }

    public long bytes() {
        return tensors.size(metadata);
    }

    public void writeTo(WritableByteChannel channel) {
        tensors.write(metadata, channel);
    }

    /** In the form of a members file. {@code ids} is per type. */
    public static void writeIds(List<String> types, List<List<String>> ids, WritableByteChannel channel)
            throws IOException {
        Members.writeCsv(
                types,
                sink -> {
                    for (int type = 0; type < ids.size(); type++) {
                        for (int row = 0; row < ids.get(type).size(); row++) {
                            sink.visit(type, ids.get(type).get(row), row);
                        }
                    }
                },
                channel);
    }

    private void addNodes(Schema.NodeType type, int index, Contents contents) {
        List<String> ids = contents.ids(index);
        int[] lengths = ids.stream().mapToInt(id -> id.getBytes(UTF_8).length).toArray();
        tensors.add("x/" + type.name(), Dtype.F32, out -> contents.putFeatures(index, out), ids.size(), type.width())
                .add(
                        "id/" + type.name(),
                        Dtype.U8,
                        out -> ids.forEach(id -> out.putBytes(id.getBytes(UTF_8))),
                        Arrays.stream(lengths).asLongStream().sum())
                .addInts("id_length/" + type.name(), lengths);
    }

    private void addLabels(Schema schema, int[][] classes, @Nullable Split[] splits) {
        int width = schema.classes().size();
        tensors.addRows(
                "y/" + schema.targetName(),
                Arrays.asList(classes),
                row -> Packed.unpack(Packed.ones(row, width), width),
                width);
        for (Split split : Split.values()) {
            tensors.add(
                    split.spelling() + "_mask/" + schema.targetName(),
                    Dtype.BOOL,
                    out -> Arrays.stream(splits).forEach(own -> out.putBoolean(own == split)),
                    splits.length);
        }
    }
}
