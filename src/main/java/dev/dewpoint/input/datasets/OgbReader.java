package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.CsvFile;
import dev.dewpoint.base.text.CsvRecord;
import dev.dewpoint.base.text.Numbers;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the raw files of one of the Open Graph Benchmark's heterogeneous node tasks, such as ogbn-mag. */
final class OgbReader {
    /** In the folder {@code raw}. */
    static final String MARKER = "num-node-dict.csv";

    private static final String TRIPLETS = "triplet-type-list.csv";
    private static final int MAX_NODES = 80_000_000;

    private final Path raw;
    private final Progress progress;
    private final DataSetBuilder builder = new DataSetBuilder();

    OgbReader(Path raw, Progress progress) {
        this.raw = raw;
        this.progress = progress;
    }

    WholeGraph read() throws IOException {
        List<List<String>> counts = all(raw.resolve(MARKER), CsvRecord::fields);
        if (counts.size() != 2 || counts.get(0).size() != counts.get(1).size()) {
            throw new Refusal(MARKER + ": expected the types, and one line with their sizes");
        }
        List<String> labelled = new ArrayList<>();
        for (int at = 0; at < counts.get(0).size(); at++) {
            String type = SchemaTree.checked(counts.get(0).get(at), new Tree(MARKER, ""));
            readType(type, (int) new Tree(MARKER, counts.get(1).get(at)).whole(0, MAX_NODES));
            if (exists(labelFile(type))) {
                labelled.add(type);
            }
        }
        for (List<String> triplet : triplets()) {
            readRelation(triplet);
        }
        if (labelled.size() != 1) {
            throw new Refusal("expected labels for one node type under node-label, and found " + labelled.size());
        }
        String target = labelled.get(0);
        return builder.build(
                target,
                each(labelFile(target), builder.count(target), record -> DataSetBuilder.numbers(record.fields())),
                splits(target));
    }

    private void readType(String type, int count) {
        Path file = raw.resolve("node-feat/" + type + "/node-feat.csv");
        AtomicInteger width = new AtomicInteger(-1);
        List<float[]> rows =
                exists(file) ? each(file, count, record -> DataSetBuilder.features(record.fields(), width)) : List.of();
        builder.addType(type, count, rows, width.get());
    }

    /** PyG's copy lacks the list, and the names of the relations' folders say the same. */
    private List<List<String>> triplets() throws IOException {
        if (exists(raw.resolve(TRIPLETS)) || !Files.isDirectory(raw.resolve("relations"))) {
            return all(raw.resolve(TRIPLETS), record -> fields(record, 3));
        }
        try (Stream<Path> listed = Files.list(raw.resolve("relations"))) {
            return listed.filter(Files::isDirectory)
                    .sorted()
                    .map(folder -> List.of(String.valueOf(folder.getFileName()).split("___", -1)))
                    .filter(parts -> parts.size() == 3)
                    .toList();
        }
    }

    private void readRelation(List<String> triplet) {
        int sources = builder.count(triplet.get(0));
        int destinations = builder.count(triplet.get(2));
        SchemaTree.checked(triplet.get(1), new Tree(TRIPLETS, ""));
        LongArrayList pairs = new LongArrayList();
        CsvFile.<Long>forEach(
                found(raw.resolve("relations/" + String.join("___", triplet) + "/edge.csv")),
                ',',
                record -> (long) row(fields(record, 2).get(0), sources) << 32 | row(record.get(1), destinations),
                pair -> pairs.add(pair.longValue()),
                progress);
        builder.addRelation(triplet.get(0), triplet.get(1), triplet.get(2), pairs);
    }

    /** PyG moves it into {@code raw}. The benchmark has it beside that, which may be a link or be named as a dot. */
    private Path splitFolder() throws IOException {
        Path absolute = raw.toAbsolutePath();
        return Stream.of(
                        absolute.resolve("split"),
                        absolute.toRealPath().resolveSibling("split"),
                        absolute.normalize().resolveSibling("split"))
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() ->
                        new Refusal("lacks the folder split, beside raw or in it, which says what labels may train"));
    }

    private @Nullable Split[] splits(String target) throws IOException {
        @Nullable Split[] splits = new Split[builder.count(target)];
        Path folder = splitFolder();
        try (Stream<Path> listed = Files.list(folder)) {
            List<Path> schemes = listed.filter(scheme -> Files.isDirectory(scheme.resolve(target)))
                    .toList();
            if (schemes.size() != 1) {
                throw new Refusal("expected one split of " + target + " under split, and found " + schemes.size());
            }
            for (Split split : List.of(Split.TEST, Split.VAL, Split.TRAIN)) {
                Path file = schemes.get(0)
                        .resolve(target + "/" + (split == Split.VAL ? "valid" : split.spelling()) + ".csv");
                all(file, record -> row(record.get(0), splits.length)).forEach(node -> splits[node] = split);
            }
        }
        return splits;
    }

    private Path labelFile(String type) {
        return raw.resolve("node-label/" + type + "/node-label.csv");
    }

    private <T> List<T> each(Path file, int nodes, Function<CsvRecord, T> map) {
        List<T> items = all(file, map);
        if (items.size() != nodes) {
            throw new Refusal("has " + items.size() + " lines, and its type has " + nodes + " nodes").at(found(file));
        }
        return items;
    }

    private <T> List<T> all(Path file, Function<CsvRecord, T> map) {
        List<T> items = new ArrayList<>();
        CsvFile.forEach(found(file), ',', map, items::add, progress);
        return items;
    }

    private static List<String> fields(CsvRecord record, int count) {
        if (record.size() != count) {
            throw new Refusal("has " + record.size() + " fields; expected " + count);
        }
        return record.fields();
    }

    private static int row(String text, int count) {
        double row = Numbers.parse(text.strip(), '.');
        if (row != (int) row || row < 0 || row >= count) {
            throw new Refusal(Refusal.quote(text) + " is not a node from 0 to " + (count - 1));
        }
        return (int) row;
    }

    private static boolean exists(Path file) {
        return Files.exists(found(file));
    }

    /** The benchmark gzips its files, and users unpack them. */
    private static Path found(Path file) {
        return Files.exists(file) ? file : file.resolveSibling(file.getFileName() + ".gz");
    }
}
