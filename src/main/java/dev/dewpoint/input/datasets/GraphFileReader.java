package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.SnapshotFile;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a whole graph, with its schema, from a graph file. */
public final class GraphFileReader {
    private static final int BLOCK_VALUES = 64 * 1024;
    private static final int BLOCKS_PER_TASK = 16;

    /** Nodes without features cost a file nothing, so their number needs a limit of its own. */
    private static final int MAX_COUNTED_NODES = 80_000_000;

    private final TensorReader file;
    private final Tree metadata;
    private final List<Schema.NodeType> types = new ArrayList<>();
    private final List<FeatureRows> features = new ArrayList<>();
    private final List<Schema.Relation> relations = new ArrayList<>();

    /** Whether a type's identity codes are to be passed over, as they follow from its ids. */
    private final Predicate<String> staysFeatureless;

    private GraphFileReader(TensorReader file, Predicate<String> staysFeatureless) {
        this.file = file;
        this.staysFeatureless = staysFeatureless;
        Tree text = file.metadata().get(SnapshotFile.METADATA_KEY);
        if (text.isAbsent()) {
            throw new Refusal("is a safetensors file, but not a graph file: its metadata lacks the key \"dewpoint\"");
        }
        metadata = new Tree("metadata", Tree.parseJson(text.text()).value());
        Header.checkFormat(metadata.get("format"));
    }

    public static WholeGraph read(Path path, Progress progress) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            return new GraphFileReader(TensorReader.of(channel), type -> false).read(progress);
        }
    }

    /** In the terms of {@code schema}, and with the ids of those types for which the file has any. */
    public static SendableGraph readWithIds(Path path, Schema schema, Progress progress) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            TensorReader file = TensorReader.of(channel);
            Set<String> featureless = schema.types().stream()
                    .filter(type -> type.featureless() && FileIds.areIn(file, type.name()))
                    .map(Schema.NodeType::name)
                    .collect(Collectors.toSet());
            WholeGraph graph =
                    Conformer.conform(new GraphFileReader(file, featureless::contains).read(progress), schema);
            List<IntFunction<String>> ids = Parallel.map(schema.types().size(), type -> {
                String name = schema.type(type).name();
                return FileIds.areIn(file, name)
                        ? FileIds.read(file, name, graph.features().get(type).count())::get
                        : Integer::toString;
            });
            return new SendableGraph(graph, (type, row) -> ids.get(type).apply(row));
        }
    }

    private WholeGraph read(Progress progress) {
        Set<String> typeNames =
                new TreeSet<>(metadata.get("num_nodes").children().keySet());
        typeNames.addAll(namesUnder("x/"));
        for (String name : typeNames) {
            progress.report("Reading", types.size(), typeNames.size() + 1L);
            readType(SchemaTree.checked(name, new Tree("x/" + name, name)));
        }
        List<String> names = List.copyOf(typeNames);
        List<String> paths = namesUnder("edge_index/").stream()
                .filter(path -> addRelation(path, names))
                .toList();
        List<WholeGraph.Edges> edges = Parallel.map(paths.size(), at -> readEdges(paths.get(at), relations.get(at)));
        Schema schema = new Schema(
                List.copyOf(types),
                List.copyOf(relations),
                SchemaTree.typeIndex(metadata.get("target"), names),
                SchemaTree.classes(metadata.get("classes")),
                metadata.get("multilabel").or(false).flag());
        int[][] classes = readClasses(schema, features.get(schema.target()).count());
        WholeGraph graph = new WholeGraph(schema, features, edges, classes, readSplits(schema, classes));
        progress.report("Reading", 1, 1);
        return graph;
    }

    private List<String> namesUnder(String prefix) {
        return file.names().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    private void readType(String name) {
        TensorReader.Tensor x =
                file.has("x/" + name) ? file.get("x/" + name, Dtype.values()).shaped(-1, -1) : null;
        boolean passedOver = staysFeatureless.test(name)
                && IdentityCode.ENCODING.equals(
                        metadata.get("encodings").get(name).value());
        int width = x == null || passedOver ? 0 : x.side(1);
        if (x != null && width > 0) {
            if (width > Schema.MAX_WIDTH) {
                throw x.refusal("has " + width + " columns, and the limit is " + Schema.MAX_WIDTH);
            }
            features.add(readRows(x));
        } else {
            Tree count = x == null ? metadata.get("num_nodes").get(name) : new Tree("x/" + name, x.side(0));
            features.add(FeatureRows.featureless((int) count.whole(0, MAX_COUNTED_NODES)));
        }
        types.add(new Schema.NodeType(name, width, false));
    }

    /** Checks every row. Sparse ones are kept; dense ones stay in the file, which saves filling as much memory again. */
    private static FeatureRows readRows(TensorReader.Tensor matrix) {
        int width = matrix.side(1);
        int blockRows = Math.max(1, BLOCK_VALUES / width);
        float[] @Nullable [] sparse = new float[matrix.side(0)][];
        Parallel.ranges(sparse.length, blockRows * BLOCKS_PER_TASK, (from, to) -> {
            float[] block = new float[blockRows * width];
            for (int first = from; first < to; first += blockRows) {
                int count = Math.min(blockRows, to - first);
                matrix.readFloats((long) first * width, block, count * width);
                for (int at = 0; at < count; at++) {
                    float[] pairs = Packed.sparse(block, at * width, width);
                    sparse[first + at] = pairs;
                    if (pairs == null ? !isFinite(block, at * width, width) : !isFinite(pairs, 0, pairs.length)) {
                        throw matrix.refusal("row " + (first + at) + " has a value that is not finite");
                    }
                }
            }
        });
        TensorReader.Tensor mapped = matrix.mapped();
        FeatureRows.Toucher toucher =
                sparse.length > 0 && sparse[0] == null ? mapped::touchRows : (rows, from, to) -> {};
        IntFunction<float[]> packed = row -> {
            float[] values = sparse[row];
            if (values == null) {
                values = new float[width];
                mapped.readFloats((long) row * width, values, width);
            }
            return values;
        };
        return new FeatureRows(sparse.length, packed, toucher);
    }

    private static boolean isFinite(float[] values, int from, int count) {
        for (int at = from; at < from + count; at++) {
            if (!Float.isFinite(values[at])) {
                return false;
            }
        }
        return true;
    }

    /** Returns false for the reverse of another relation, which is derived rather than read. */
    private boolean addRelation(String path, List<String> typeNames) {
        String tensor = "edge_index/" + path;
        String[] parts = path.split("/", -1);
        if (parts.length != 3) {
            throw new Refusal("expected the name edge_index/SRC/RELATION/DST").at(tensor);
        }
        String name = SchemaTree.checked(parts[1], new Tree(tensor, path));
        boolean reversed = name.startsWith(Schema.REVERSE_PREFIX);
        if (reversed
                && file.has("edge_index/" + parts[2] + "/" + name.substring(Schema.REVERSE_PREFIX.length()) + "/"
                        + parts[0])) {
            return false;
        }
        int from = SchemaTree.typeIndex(new Tree(tensor, parts[0]), typeNames);
        relations.add(new Schema.Relation(
                name,
                from,
                SchemaTree.typeIndex(new Tree(tensor, parts[2]), typeNames),
                !reversed
                        && metadata.get("settings")
                                .get("relations")
                                .get(name)
                                .get("reverse")
                                .or(true)
                                .flag()));
        return true;
    }

    private WholeGraph.Edges readEdges(String path, Schema.Relation relation) {
        TensorReader.Tensor index =
                file.get("edge_index/" + path, Dtype.I64, Dtype.I32).shaped(2, -1);
        int count = index.side(1);
        return new WholeGraph.Edges(
                index.readInts(0, count, 0, features.get(relation.from()).count() - 1),
                index.readInts(count, count, 0, features.get(relation.to()).count() - 1));
    }

    private int[][] readClasses(Schema schema, int nodes) {
        int classCount = schema.classes().size();
        int[][] single = IntStream.range(-1, classCount)
                .mapToObj(index -> index < 0 ? new int[0] : new int[] {index})
                .toArray(int[][]::new);
        int[][] classes = new int[nodes][];
        TensorReader.Tensor y = file.get("y/" + schema.targetName(), Dtype.values());
        if (y.rank() == 1) {
            int[] indices = file.get("y/" + schema.targetName(), Dtype.I64, Dtype.I32)
                    .shaped(nodes)
                    .readInts(0, nodes, -1, classCount - 1);
            Arrays.setAll(classes, node -> single[indices[node] + 1]);
            return classes;
        }
        FeatureRows rows = readRows(y.shaped(nodes, classCount));
        IntArrayList found = new IntArrayList();
        for (int node = 0; node < nodes; node++) {
            found.clear();
            float[] row = rows.get(node);
            for (int entry = 0; entry < Packed.entries(row, classCount); entry++) {
                float share = Packed.value(row, classCount, entry);
                if (share != 0 && (share != 1 || (!found.isEmpty() && !schema.multilabel()))) {
                    throw y.refusal("row " + node + " must be "
                            + (schema.multilabel() ? "zeros and ones" : "zeros with at most one 1"));
                } else if (share != 0) {
                    found.add(Packed.column(row, classCount, entry));
                }
            }
            classes[node] = found.size() == 1 ? single[found.getInt(0) + 1] : found.toIntArray();
        }
        return classes;
    }

    private @Nullable Split[] readSplits(Schema schema, int[][] classes) {
        @Nullable Split[] splits = new Split[classes.length];
        boolean emptyIsLabel = schema.multilabel()
                && file.get("y/" + schema.targetName(), Dtype.values()).rank() == 2;
        for (Split split : Split.values()) {
            String name = split.spelling() + "_mask/" + schema.targetName();
            if (split == Split.TRAIN || file.has(name)) {
                int[] mask = file.get(name, Dtype.BOOL, Dtype.U8)
                        .shaped(classes.length)
                        .readInts();
                for (int node = 0; node < mask.length; node++) {
                    if (mask[node] != 0 && splits[node] == null && (emptyIsLabel || classes[node].length > 0)) {
                        splits[node] = split;
                    }
                }
            }
        }
        return splits;
    }
}
