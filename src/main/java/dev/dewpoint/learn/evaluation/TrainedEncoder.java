package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Parameter;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;

/** SeHGNN up to its classifier, as the paper's encoder. It is saved as a safetensors file. */
public final class TrainedEncoder implements Encoder {
    private static final String METADATA_KEY = "dewpoint_encoder";
    private static final int FORMAT = 1;

    /** A model keeps native buffers for each size of mini-batch that it has seen, so all have one size. */
    private static final int MINI_BATCH_ROWS = 128;

    private final SeHgnn model;
    private final SeHgnn.Shape shape;
    private final int classes;

    /** By metapath, in the model's order. */
    private final Map<String, Integer> widths;

    /** Where each of those is among the schema's metapaths, whose order follows its relations. */
    private final int[] positions;

    private TrainedEncoder(SeHgnn model, SeHgnn.Shape shape, int classes, Map<String, Integer> widths, Schema schema) {
        this.model = model;
        this.shape = shape;
        this.classes = classes;
        this.widths = widths;
        positions = widths.keySet().stream()
                .mapToInt(List.copyOf(widths(schema).keySet())::indexOf)
                .toArray();
    }

    /** From training labels alone, as no other may influence a snapshot. */
    public static TrainedEncoder train(WholeGraph graph, Trainer trainer, long seed) {
        return new TrainedEncoder(
                Evaluation.trainAlone(graph, trainer, seed),
                trainer.shape(),
                graph.schema().classes().size(),
                widths(graph.schema()),
                graph.schema());
    }

    /** Refuses one that was trained on other metapaths than {@code schema} has. */
    public static TrainedEncoder load(Path file, Schema schema) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            TensorReader in = TensorReader.of(channel);
            if (in.metadata().get(METADATA_KEY).isAbsent()) {
                throw new Refusal("is not an encoder; make one with condense --save-encoder");
            }
            Tree about = Tree.parseJson(in.metadata().get(METADATA_KEY).text());
            about.get("format").whole(FORMAT, FORMAT);
            Map<String, Integer> widths = new LinkedHashMap<>();
            for (Tree metapath : about.get("metapaths").list()) {
                widths.put(
                        metapath.get("path").text(), (int) metapath.get("width").whole(1, Schema.MAX_WIDTH));
            }
            if (!widths.equals(widths(schema))) {
                throw new Refusal("was trained on other types, relations or numbers of features; train it again");
            }
            SeHgnn.Shape shape = new SeHgnn.Shape(
                    (int) about.get("width").whole(1, SeHgnn.Shape.MAX_WIDTH),
                    (int) about.get("task_layers").whole(1, SeHgnn.Shape.MAX_TASK_LAYERS),
                    about.get("residual").flag(),
                    about.get("centred").or(false).flag());
            int classes = (int) about.get("classes").whole(1, Schema.MAX_CLASSES);
            SeHgnn model = new SeHgnn(List.copyOf(widths.values()), classes, shape, 0);
            for (int index = 0; index < model.parameters().size(); index++) {
                float[] values = model.parameters().get(index).values;
                in.get("parameter/" + index, Dtype.F32).shaped(values.length).readFloats(0, values, values.length);
            }
            return new TrainedEncoder(model, shape, classes, widths, schema);
        } catch (Refusal e) {
            throw e.at(file);
        }
    }

    /** Tells this model's weights from another's. */
    public String fingerprint() {
        CRC32 crc = new CRC32();
        for (Parameter parameter : model.parameters()) {
            ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * parameter.values.length);
            bytes.asFloatBuffer().put(parameter.values);
            crc.update(bytes);
        }
        return Long.toHexString(crc.getValue());
    }

    public void save(Path file) throws IOException {
        TensorWriter out = new TensorWriter();
        for (int index = 0; index < model.parameters().size(); index++) {
            float[] values = model.parameters().get(index).values;
            out.add("parameter/" + index, Dtype.F32, sink -> sink.putFloats(values), values.length);
        }
        Map<String, Object> about = new TreeMap<>(Map.of(
                "format", FORMAT,
                "metapaths",
                        widths.entrySet().stream()
                                .map(entry -> new TreeMap<>(Map.of("path", entry.getKey(), "width", entry.getValue())))
                                .toList(),
                "classes", classes,
                "width", shape.width(),
                "task_layers", shape.taskLayers(),
                "residual", shape.residual(),
                "centred", shape.centred()));
        OutputFile.write(file, channel -> out.write(Map.of(METADATA_KEY, Tree.toJson(about)), channel));
    }

    @Override
    public synchronized float[][] encode(List<float[][]> channels) {
        float[][] encoded = new float[channels.get(0).length][];
        for (int first = 0; first < encoded.length; first += MINI_BATCH_ROWS) {
            int count = Math.min(MINI_BATCH_ROWS, encoded.length - first);
            List<float[]> padded = new ArrayList<>();
            for (int position : positions) {
                float[][] rows = channels.get(position);
                FloatBuffer flat = FloatBuffer.allocate(MINI_BATCH_ROWS * rows[0].length);
                Arrays.stream(rows, first, first + count).forEach(flat::put);
                padded.add(flat.array());
            }
            float[] fused = model.encode(new MiniBatch(MINI_BATCH_ROWS, padded, new float[0]), false);
            for (int row = 0; row < count; row++) {
                encoded[first + row] = Arrays.copyOfRange(fused, row * shape.width(), (row + 1) * shape.width());
            }
        }
        return encoded;
    }

    private static Map<String, Integer> widths(Schema schema) {
        Map<String, Integer> widths = new LinkedHashMap<>();
        new MeanGraph(schema, List.of(), List.of())
                .channels(new int[0])
                .forEach(channel -> widths.put(channel.path(), channel.width()));
        return widths;
    }
}
