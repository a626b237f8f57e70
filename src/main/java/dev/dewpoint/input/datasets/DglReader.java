package dev.dewpoint.input.datasets;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.CsvFile;
import dev.dewpoint.base.text.CsvRecord;
import dev.dewpoint.base.text.ListText;
import dev.dewpoint.base.text.TextFile;
import dev.dewpoint.config.Yaml;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a folder in the layout of DGL's CSVDataset, with one graph. As there, a type's rows are in the order of its ids. */
final class DglReader {
    static final String MARKER = "meta.yaml";

    private final Path folder;
    private final Progress progress;
    private final Tree meta;
    private final char separator;
    private final DataSetBuilder builder = new DataSetBuilder();
    private final Map<String, DglIds> rowsByType = new HashMap<>();
    private final Map<String, List<Node>> labelled = new TreeMap<>();
    private final Set<String> graphIds = ConcurrentHashMap.newKeySet();

    private record Node(
            String id,
            float[] features,
            float[] label,
            @Nullable Split split) {}

    DglReader(Path folder, Progress progress) {
        this.folder = folder;
        this.progress = progress;
        try {
            meta = new Tree(MARKER, Yaml.parse(TextFile.start(folder.resolve(MARKER), 1 << 20)));
        } catch (Refusal e) {
            throw e.at(MARKER);
        }
        String given = meta.get("separator").or(",").text().replace("\\t", "\t");
        if (!given.matches("[^\"#\r\n]") || given.length() != 1) {
            throw meta.get("separator").expected("one character");
        }
        separator = given.charAt(0);
    }

    WholeGraph read() {
        meta.get("node_data").list().forEach(this::readNodes);
        meta.get("edge_data").list().forEach(this::readEdges);
        if (graphIds.size() > 1) {
            throw new Refusal("holds " + graphIds.size() + " graphs, and Dewpoint takes one");
        }
        if (labelled.size() != 1) {
            throw new Refusal("expected the column label for one node type, and found it for " + labelled.size());
        }
        String target = labelled.keySet().iterator().next();
        List<Node> nodes = requireNonNull(labelled.get(target));
        return builder.build(
                target,
                nodes.stream().map(Node::label).toList(),
                nodes.stream().<@Nullable Split>map(Node::split).toArray(Split[]::new));
    }

    /** Every column but the id, the label and the split is a feature. */
    private void readNodes(Tree entry) {
        String type = entry.get("ntype").or("_V").text();
        String id = entry.get("node_id_field").or("node_id").text();
        List<String> header = header(entry, id);
        Set<String> other = new HashSet<>(List.of(
                id, "label", "", entry.get("graph_id_field").or("graph_id").text()));
        DglSplit split = new DglSplit(header);
        List<String> features = header.stream()
                .filter(name -> !other.contains(name) && !name.contains("Unnamed") && !split.reads(name))
                .toList();
        AtomicInteger width = new AtomicInteger(-1);
        List<Node> nodes = new ArrayList<>();
        forEach(
                entry,
                header,
                field -> new Node(
                        field.apply(id),
                        DataSetBuilder.features(
                                features.stream()
                                        .flatMap(name -> listed(field.apply(name)).stream())
                                        .toList(),
                                width),
                        header.contains("label") ? DataSetBuilder.numbers(listed(field.apply("label"))) : Packed.EMPTY,
                        header.contains("label") ? split.of(field) : null),
                nodes::add);
        DglIds rows;
        try {
            rows = new DglIds(nodes.stream().map(Node::id).toList());
        } catch (Refusal e) {
            throw e.at(file(entry));
        }
        Node[] sorted = new Node[nodes.size()];
        nodes.forEach(node -> sorted[rows.row(node.id())] = node);
        builder.addType(
                type, nodes.size(), Stream.of(sorted).map(Node::features).toList(), width.get());
        rowsByType.put(type, rows);
        if (header.contains("label")) {
            labelled.put(type, List.of(sorted));
        }
    }

    private void readEdges(Tree entry) {
        List<String> etype = entry.get("etype").or(List.of("_V", "_E", "_V")).list().stream()
                .map(Tree::text)
                .toList();
        if (etype.size() != 3 || !rowsByType.containsKey(etype.get(0)) || !rowsByType.containsKey(etype.get(2))) {
            throw entry.get("etype").refusal("expected a node type, a name and a node type");
        }
        String src = entry.get("src_id_field").or("src_id").text();
        String dst = entry.get("dst_id_field").or("dst_id").text();
        LongArrayList pairs = new LongArrayList();
        this.<Long>forEach(
                entry,
                header(entry, src, dst),
                field -> (long) row(etype.get(0), field.apply(src)) << 32 | row(etype.get(2), field.apply(dst)),
                pair -> pairs.add(pair.longValue()));
        builder.addRelation(etype.get(0), etype.get(1), etype.get(2), pairs);
    }

    private int row(String type, String id) {
        int row = requireNonNull(rowsByType.get(type)).row(id);
        if (row < 0) {
            throw new Refusal("there is no " + type + " " + Refusal.quote(id));
        }
        return row;
    }

    private List<String> header(Tree entry, String... needed) {
        List<String> header = CsvFile.recordsOf(TextFile.start(file(entry), 1 << 20), separator, 1).stream()
                .flatMap(record -> record.fields().stream())
                .map(String::strip)
                .toList();
        for (String name : needed) {
            if (!header.contains(name)) {
                throw Refusal.unknown("column", name, header).at(file(entry));
            }
        }
        return header;
    }

    /** {@code map} gets a record's fields by column. */
    private <T> void forEach(
            Tree entry, List<String> header, Function<UnaryOperator<String>, T> map, Consumer<T> sink) {
        int graphId = header.indexOf(entry.get("graph_id_field").or("graph_id").text());
        Function<CsvRecord, Optional<T>> mapping = record -> {
            if (record.fields().stream().map(String::strip).toList().equals(header)) {
                return Optional.empty();
            }
            if (record.size() != header.size()) {
                throw new Refusal("has " + record.size() + " fields, and the header has " + header.size());
            }
            graphIds.add(graphId < 0 ? "0" : record.get(graphId).strip());
            return Optional.of(
                    map.apply(name -> record.get(header.indexOf(name)).strip()));
        };
        CsvFile.forEach(file(entry), separator, mapping, item -> item.ifPresent(sink), progress);
    }

    private Path file(Tree entry) {
        String name = entry.get("file_name").text();
        if (name.indexOf(0) >= 0
                || !folder.resolve(name)
                        .toAbsolutePath()
                        .normalize()
                        .startsWith(folder.toAbsolutePath().normalize())) {
            throw entry.get("file_name").expected("a file within the data set");
        }
        return folder.resolve(name);
    }

    private static List<String> listed(String field) {
        return ListText.items(field.endsWith(",") ? field.substring(0, field.length() - 1) : field, ",");
    }
}
