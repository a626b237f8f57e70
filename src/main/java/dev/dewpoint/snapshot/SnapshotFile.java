package dev.dewpoint.snapshot;

import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Method;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot as a graph file. */
public final class SnapshotFile {
    public static final String METADATA_KEY = "dewpoint";

    private final Snapshot snapshot;
    private final Schema schema;
    private final TensorWriter tensors = new TensorWriter();

    private interface EdgeValue {
        void put(TensorWriter.Values out, Inflow inflow, int at, long keptCount);
    }

    private SnapshotFile(Snapshot snapshot) {
        this.snapshot = snapshot;
        schema = snapshot.schema();
    }

    /** {@code extras} may add tensors of its own. */
    public static void write(Snapshot snapshot, Consumer<TensorWriter> extras, WritableByteChannel channel) {
        SnapshotFile file = new SnapshotFile(snapshot);
        extras.accept(file.tensors);
        IntStream.range(0, file.schema.types().size()).forEach(file::addRows);
        IntStream.range(0, file.schema.publishedDirections().size()).forEach(file::addEdges);
        file.tensors.write(Map.of(METADATA_KEY, Tree.toJson(metadata(snapshot.header()))), channel);
    }

    /** With the members as CSV, if that file is named. Neither file appears before both are written. */
    public static void save(
            Snapshot snapshot,
            Consumer<TensorWriter> extras,
            Path out,
            Supplier<Members> membership,
            @Nullable Path members)
            throws IOException {
        try (OutputFile graphFile = new OutputFile(out);
                OutputFile membersFile = members == null ? null : new OutputFile(members)) {
            if (membersFile != null) {
                membership.get().writeCsv(snapshot, membersFile.channel());
            }
            write(snapshot, extras, graphFile.channel());
            if (membersFile != null) {
                membersFile.commit();
            }
            graphFile.commit();
        }
    }

    public static Map<String, Object> metadata(Header header) {
        Schema schema = header.schema();
        Map<String, Object> metadata = header.toMap();
        metadata.put("target", schema.targetName());
        metadata.put("classes", schema.classes());
        metadata.put("multilabel", schema.multilabel());
        Map<String, String> encodings = new LinkedHashMap<>();
        schema.types()
                .forEach(type -> encodings.put(type.name(), type.featureless() ? IdentityCode.ENCODING : "features"));
        metadata.put("encodings", encodings);
        return metadata;
    }

    public static byte[] toBytes(Snapshot snapshot) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        write(snapshot, tensors -> {}, Channels.newChannel(bytes));
        return bytes.toByteArray();
    }

    public static Header readHeader(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            return Header.read(Tree.parseJson(
                    TensorReader.of(channel).metadata().get(METADATA_KEY).text()));
        } catch (Refusal e) {
            throw e.at(path);
        }
    }

    private void addRows(int type) {
        String name = schema.type(type).name();
        List<Row> rows = snapshot.rows(type);
        addMatrix("x/" + name, rows, Row::means, schema.type(type).width());
        addMatrix("x_std/" + name, rows, Row::deviations, schema.type(type).width());
        tensors.add("size/" + name, Dtype.I64, out -> rows.forEach(row -> out.putLong(row.size())), rows.size());
        byte[] mix = snapshot.mix(type);
        if (mix.length > 0) {
            int width = schema.type(type).width();
            tensors.add("x_mix/" + name, Dtype.U8, out -> out.putBytes(mix), width, width);
        }
        if (type == schema.target()) {
            addMatrix("y/" + name, rows, Row::classShares, schema.classes().size());
            tensors.add(
                    "train_mask/" + name,
                    Dtype.BOOL,
                    out -> rows.forEach(row -> out.putBoolean(row.trains())),
                    rows.size());
        }
    }

    private void addMatrix(String name, List<Row> rows, Function<Row, float[]> packed, int width) {
        tensors.addRows(name, rows, row -> Packed.unpack(packed.apply(row), width), width);
    }

    private void addEdges(int index) {
        Schema.Direction direction = schema.publishedDirections().get(index);
        String path = schema.path(direction);
        List<Inflow> inflows = snapshot.inflows(index);
        long edges = snapshot.edgeCount(index);
        boolean weighted = Method.read(snapshot.header().setting("condense")).weighsEdges();
        int[] srcNumbers = snapshot.rowNumbers(direction.from());
        int[] dstNumbers = snapshot.rowNumbers(direction.to());
        Consumer<TensorWriter.Values> sources =
                each(inflows, (out, inflow, at, kept) -> out.putLong(srcNumbers[inflow.edges()[at]]));
        Consumer<TensorWriter.Values> destinations =
                each(inflows, (out, inflow, at, kept) -> out.putLong(dstNumbers[inflow.row()]));
        tensors.add("edge_index/" + path, Dtype.I64, sources.andThen(destinations), 2, edges);
        tensors.add(
                "edge_count/" + path,
                Dtype.I64,
                each(inflows, (out, inflow, at, kept) -> out.putLong(inflow.edges()[at + 1])),
                edges);
        tensors.add(
                "edge_weight/" + path,
                Dtype.F32,
                each(
                        inflows,
                        (out, inflow, at, kept) ->
                                out.putFloat(weighted ? (float) (inflow.edges()[at + 1] / (double) kept) : 1)),
                edges);

        List<Row> rows = snapshot.rows(direction.to());
        float[] degrees = new float[rows.size()];
        for (Inflow inflow : inflows) {
            int number = dstNumbers[inflow.row()];
            degrees[number] =
                    (float) (inflow.total() / (double) rows.get(number).size());
        }
        tensors.add("degree/" + path, Dtype.F32, out -> out.putFloats(degrees), degrees.length);
    }

    private static Consumer<TensorWriter.Values> each(List<Inflow> inflows, EdgeValue value) {
        return out -> {
            for (Inflow inflow : inflows) {
                long kept = 0;
                for (int at = 1; at < inflow.edges().length; at += 2) {
                    kept += inflow.edges()[at];
                }
                for (int at = 0; at < inflow.edges().length; at += 2) {
                    value.put(out, inflow, at, kept);
                }
            }
        };
    }
}
