package dev.dewpoint.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dewpoint.graph.FeatureRows;
import dev.dewpoint.graph.Packed;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.SchemaTree;
import dev.dewpoint.graph.Split;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.text.Lines;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a data set of the Heterogeneous Graph Benchmark. Only names are taken from its {@code info.dat}, whose counts
 * are unreliable. A node's id is its row among those of its type.
 */
final class HgbReader {
    static final String NODES = "node.dat";

    private final Path folder;
    private final Progress progress;
    private final Tree info;
    private final List<String> typeKeys;
    private final List<List<float[]>> rows = new ArrayList<>();
    private final Map<Integer, Integer> widths = new ConcurrentHashMap<>();
    private final Int2ObjectOpenHashMap<Place> places = new Int2ObjectOpenHashMap<>();

    private record Place(int type, int row) {}

    private record Node(int id, int type, float[] features) {}

    private record Link(int kind, Place src, Place dst) {}

    private record Label(Place node, int[] classes) {}

    HgbReader(Path folder, Progress progress) throws IOException {
        this.folder = folder;
        this.progress = progress;
        info = new Tree(
                "info.dat",
                Tree.parseJson(new String(Files.readAllBytes(existing("info.dat")), UTF_8))
                        .value());
        typeKeys = List.copyOf(info.get(NODES).get("node type").children().keySet());
        typeKeys.forEach(key -> rows.add(new ArrayList<>()));
    }

    WholeGraph read() throws IOException {
        lines(NODES, this::node, node -> {
            if (places.put(
                            node.id(),
                            new Place(node.type(), rows.get(node.type()).size()))
                    != null) {
                throw new Refusal("the node " + node.id() + " is listed twice").at(NODES);
            }
            rows.get(node.type()).add(node.features());
        });
        List<Schema.NodeType> types = new ArrayList<>();
        for (Tree name : info.get(NODES).get("node type").children().values()) {
            types.add(new Schema.NodeType(
                    SchemaTree.checked(name.text(), name), widths.getOrDefault(types.size(), 0), false));
        }
        List<Schema.Relation> relations = new ArrayList<>();
        List<WholeGraph.Edges> edges = readLinks(relations);

        Map<String, Tree> labelled = info.get("label.dat").get("node type").children();
        int target = labelled.size() == 1
                ? typeKeys.indexOf(labelled.keySet().iterator().next())
                : -1;
        if (target < 0) {
            throw info.get("label.dat").refusal("must name the classes of exactly one node type");
        }
        Map<String, Tree> classNames = labelled.values().iterator().next().children();
        List<String> classKeys = List.copyOf(classNames.keySet());
        int[][] classes = new int[rows.get(target).size()][0];
        @Nullable Split[] splits = new Split[classes.length];
        for (Split split : List.of(Split.TEST, Split.TRAIN)) {
            String name = split == Split.TRAIN ? "label.dat" : "label.dat.test";
            if (split == Split.TRAIN || Files.exists(folder.resolve(name))) {
                lines(name, line -> label(line, target, classKeys), label -> {
                    classes[label.node().row()] = label.classes();
                    splits[label.node().row()] = split;
                });
            }
        }
        boolean multilabel = IntStream.range(0, classes.length)
                .anyMatch(row -> splits[row] == Split.TRAIN && classes[row].length > 1);
        Tree names = new Tree(
                "info.dat.label.dat",
                classNames.values().stream().map(Tree::text).toList());
        Schema schema =
                new Schema(List.copyOf(types), List.copyOf(relations), target, SchemaTree.classes(names), multilabel);
        return new WholeGraph(schema, rows.stream().map(FeatureRows::of).toList(), edges, classes, splits);
    }

    private Node node(HgbLine line) {
        int id = line.integer("the id");
        int type = keyIndex("node type", line.skip("the name").integer("the type"), typeKeys);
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
                String meaning = info.get("link.dat")
                        .get("link type")
                        .get(kind.toString())
                        .get("meaning")
                        .or("link" + kind)
                        .text();
                String name = meaning.replaceAll("[^\\p{L}\\p{N}]+", "_");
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

    private Label label(HgbLine line, int target, List<String> classKeys) {
        Place node = place(line.integer("the id"));
        if (node.type() != target) {
            throw new Refusal("labels a node that is not of the labelled type");
        }
        int[] keys = line.skip("the name").skip("the type").integers("the label");
        return new Label(
                node,
                Arrays.stream(keys)
                        .map(key -> keyIndex("class", key, classKeys))
                        .sorted()
                        .distinct()
                        .toArray());
    }

    private Place place(int id) {
        Place place = places.get(id);
        if (place == null) {
            throw new Refusal("the node " + id + " is not in " + NODES);
        }
        return place;
    }

    private static int keyIndex(String what, int key, List<String> keys) {
        int index = keys.indexOf(Integer.toString(key));
        if (index < 0) {
            throw Refusal.unknown(what, Integer.toString(key), keys);
        }
        return index;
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
