package dev.dewpoint.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorWriter;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a whole graph as a graph file, with the ids of its rows. */
public final class WholeGraphFile {
    private WholeGraphFile() {}

    public static void write(NamedGraph named, Header header, WritableByteChannel channel) {
        WholeGraph graph = named.graph();
        Schema schema = graph.schema();
        TensorWriter tensors = new TensorWriter();
        for (int type = 0; type < schema.types().size(); type++) {
            String name = schema.type(type).name();
            FeatureRows rows = graph.features().get(type);
            int width = schema.type(type).width();
            List<String> ids = named.ids().get(type);
            int[] lengths =
                    ids.stream().mapToInt(id -> id.getBytes(UTF_8).length).toArray();
            tensors.add(
                    "x/" + name,
                    Dtype.F32,
                    out -> IntStream.range(0, rows.count())
                            .forEach(row -> out.putFloats(Packed.unpack(rows.get(row), width))),
                    rows.count(),
                    width);
            tensors.add(
                    "id/" + name,
                    Dtype.U8,
                    out -> ids.forEach(id -> out.putBytes(id.getBytes(UTF_8))),
                    Arrays.stream(lengths).asLongStream().sum());
            tensors.addInts("id_length/" + name, lengths);
        }
        int classes = schema.classes().size();
        tensors.addRows(
                "y/" + schema.targetName(),
                Arrays.asList(graph.classes()),
                row -> Packed.unpack(Packed.ones(row, classes), classes),
                classes);
        for (Split split : Split.values()) {
            tensors.add(
                    split.spelling() + "_mask/" + schema.targetName(),
                    Dtype.BOOL,
                    out -> Arrays.stream(graph.splits()).forEach(own -> out.putBoolean(own == split)),
                    graph.splits().length);
        }
        schema.directions().stream().filter(direction -> !direction.reversed()).forEach(direction -> {
            WholeGraph.Edges edges = graph.edges().get(direction.relation());
            tensors.add(
                    "edge_index/" + schema.path(direction),
                    Dtype.I64,
                    out -> Stream.of(edges.src(), edges.dst())
                            .forEach(ends -> Arrays.stream(ends).forEach(out::putLong)),
                    2,
                    edges.src().length);
        });
        Map<String, Object> metadata = SnapshotFile.metadata(header);
        metadata.keySet().removeAll(List.of("epoch", "lineage"));
        tensors.write(Map.of(SnapshotFile.METADATA_KEY, Tree.toJson(metadata)), channel);
    }

    /** In the form of a members file. */
    public static void writeIds(NamedGraph named, WritableByteChannel channel) throws IOException {
        Members.writeCsv(
                named.graph().schema().typeNames(),
                sink -> {
                    for (int type = 0; type < named.ids().size(); type++) {
                        for (int row = 0; row < named.ids().get(type).size(); row++) {
                            sink.visit(type, named.ids().get(type).get(row), row);
                        }
                    }
                },
                channel);
    }
}
