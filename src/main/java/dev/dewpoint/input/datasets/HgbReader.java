package dev.dewpoint.input.datasets;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Lines;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a data set of the Heterogeneous Graph Benchmark. As in its loader, a type's rows are in the order of its ids. */
final class HgbReader {
    static final String NODES = "node.dat";

    private final Path folder;
    private final Progress progress;
    private final HgbNames names;
    private final Map<Integer, Integer> widths = new ConcurrentHashMap<>();
    private final Int2ObjectOpenHashMap<Place> places = new Int2ObjectOpenHashMap<>();

    private record Place(int type, int row) {}

    private record Node(int id, int type, float[] features) {}

    private record Link(int kind, Place src, Place dst) {}

    private record Label(Place node, int[] classes, Split split) {}

    HgbReader(Path folder, Progress progress) throws IOException {
        this.folder = folder;
        this.progress = progress;
        names = new HgbNames(folder);
    }

    WholeGraph read() throws IOException {
        Map<Integer, List<float[]>> rows = readNodes();
        List<Schema.NodeType> types = rows.keySet().stream()
                .map(key -> new Schema.NodeType(names.type(key), widths.getOrDefault(key, 0), false))
                .toList();
        List<FeatureRows> features = rows.values().stream().map(FeatureRows::of).toList();
        List<Schema.Relation> relations = new ArrayList<>();
        List<WholeGraph.Edges> edges = readLinks(relations);

        // The training labels come last, and win.
        List<Label> labels = new ArrayList<>();
        if (Files.exists(folder.resolve("label.dat.test"))) {
            lines("label.dat.test", line -> label(line, Split.TEST), labels::add);
        }
        lines("label.dat", line -> label(line, Split.TRAIN), labels::add);
        int[] labelled = labels.stream()
                .mapToInt(label -> label.node().type())
                .distinct()
                .toArray();
        if (labelled.length != 1) {
            throw new Refusal("expected labels for one node type, and found them for " + labelled.length)
                    .at("label.dat");
        }
        int target = labelled[0];
        Map<Integer, String> classNames = names.classes(
                List.copyOf(rows.keySet()).get(target),
                labels.stream().flatMapToInt(label -> Arrays.stream(label.classes())));
        int[] classKeys = classNames.keySet().stream().mapToInt(key -> key).toArray();
        int[][] classes = new int[features.get(target).count()][0];
        @Nullable Split[] splits = new Split[classes.length];
        for (Label label : labels) {
            classes[label.node().row()] = Arrays.stream(label.classes())
                    .map(key -> Arrays.binarySearch(classKeys, key))
                    .toArray();
            splits[label.node().row()] = label.split();
        }
        Schema schema = new Schema(
                types,
                List.copyOf(relations),
                target,
                SchemaTree.classes(new Tree("info.dat.label.dat", List.copyOf(classNames.values()))),
                labels.stream().anyMatch(label -> label.split() == Split.TRAIN && label.classes().length > 1));
        return new WholeGraph(schema, features, edges, classes, splits);
    }

    /** The rows of each type, by its number. */
    private Map<Integer, List<float[]>> readNodes() throws IOException {
        List<Node> nodes = new ArrayList<>();
        lines(NODES, this::node, nodes::add);
        nodes.sort(Comparator.comparingInt(Node::id));
        Map<Integer, List<float[]>> rows = new TreeMap<>();
        Stream.concat(names.typeKeys().stream(), widths.keySet().stream())
                .forEach(key -> rows.put(key, new ArrayList<>()));
        List<Integer> keys = List.copyOf(rows.keySet());
        for (Node node : nodes) {
            List<float[]> own = requireNonNull(rows.get(node.type()));
            if (places.put(node.id(), new Place(Collections.binarySearch(keys, node.type()), own.size())) != null) {
                throw new Refusal("the node " + node.id() + " is listed twice").at(NODES);
            }
            own.add(node.features());
        }
        return rows;
    }

    private Node node(HgbLine line) {
        int id = line.integer("the id");
        int type = line.skip("the name").integer("the type");
        float[] values = line.floats();
        int width = widths.computeIfAbsent(type, unused -> values.length);
        if (width != values.length) {
            throw new Refusal("has " + values.length + " features, where another node of its type has " + width);
        }
        return new Node(id, type, Packed.of(values, 0, width));
    }

    /** The benchmark lists each relation both ways. The second is left out, as reverses are derived. */
    private List<WholeGraph.Edges> readLinks(List<Schema.Relation> relations) throws IOException {
        Map<Integer, Link> firstLinks = new TreeMap<>();
        Map<Integer, LongArrayList> pairs = new HashMap<>();
        lines("link.dat", this::link, link -> {
            Link first = firstLinks.computeIfAbsent(link.kind(), kind -> link);
            if (first.src().type() != link.src().type()
                    || first.dst().type() != link.dst().type()) {
                throw new Refusal("links of type " + link.kind() + " join more than one pair of node types")
                        .at("link.dat");
            }
            pairs.computeIfAbsent(link.kind(), kind -> new LongArrayList())
                    .add((long) link.src().row() << 32 | link.dst().row());
        });
        List<WholeGraph.Edges> edges = new ArrayList<>();
        Set<List<Object>> reverses = new HashSet<>();
        firstLinks.forEach((kind, first) -> {
            long[] sorted =
                    requireNonNull(pairs.get(kind)).longStream().sorted().toArray();
            if (!reverses.remove(List.of(first.src().type(), first.dst().type(), LongBuffer.wrap(sorted)))) {
                long[] reversed = Arrays.stream(sorted)
                        .map(pair -> Long.rotateLeft(pair, 32))
                        .sorted()
                        .toArray();
                reverses.add(List.of(first.dst().type(), first.src().type(), LongBuffer.wrap(reversed)));
                String name = names.link(kind);
                boolean taken =
                        relations.stream().anyMatch(other -> other.name().equals(name));
                relations.add(new Schema.Relation(
                        taken ? name + kind : name,
                        first.src().type(),
                        first.dst().type(),
                        true));
                edges.add(new WholeGraph.Edges(
                        Arrays.stream(sorted)
                                .mapToInt(pair -> (int) (pair >> 32))
                                .toArray(),
                        Arrays.stream(sorted).mapToInt(pair -> (int) pair).toArray()));
            }
        });
        return edges;
    }

    private Link link(HgbLine line) {
        Place src = place(line.integer("the source"));
        Place dst = place(line.integer("the destination"));
        return new Link(line.integer("the link type"), src, dst);
    }

    private Label label(HgbLine line, Split split) {
        Place node = place(line.integer("the id"));
        int[] keys = line.skip("the name").skip("the type").integers("the label");
        if (Arrays.stream(keys).anyMatch(key -> key < 0 || key >= Schema.MAX_CLASSES)) {
            throw new Refusal("a class must be a number from 0 to " + (Schema.MAX_CLASSES - 1));
        }
        return new Label(node, Arrays.stream(keys).sorted().distinct().toArray(), split);
    }

    private Place place(int id) {
        Place place = places.get(id);
        if (place == null) {
            throw new Refusal("the node " + id + " is not in " + NODES);
        }
        return place;
    }

    private <T> void lines(String name, Function<HgbLine, T> parser, Consumer<T> sink) throws IOException {
        record Collector<T>(Function<HgbLine, T> parser, List<T> items) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                items.add(parser.apply(new HgbLine(bytes, from, to)));
            }
        }
        long size = Files.size(existing(name));
        try (InputStream in = Files.newInputStream(folder.resolve(name))) {
            new Lines(name, in)
                    .read(
                            () -> new Collector<>(parser, new ArrayList<>()),
                            block -> block.items().forEach(sink),
                            Lines.FAIL,
                            done -> progress.report("Reading " + name, done, size));
        }
    }

    private Path existing(String name) {
        if (!Files.exists(folder.resolve(name))) {
            throw new Refusal("lacks the file " + name);
        }
        return folder.resolve(name);
    }
}
