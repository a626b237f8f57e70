package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.snapshot.WholeGraphFile;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the service's graph puts into a graph file. It keeps a few numbers and the id of each node, while features and
 * edges pass through in chunks. So it is good only while its reader is open.
 */
public final class LiveContents implements WholeGraphFile.Contents {
    private static final int CHUNK_NODES = 1 << 14;
    private static final int CHUNK_EDGES = 1 << 17;
    private static final int CHUNK_VALUES = 1 << 18;
    private static final Split[] SPLITS = Split.values();

    private final Schema schema;
    private final GraphReader reader;
    private final List<Roster> rosters;
    private final int[][] classes;
    private final @Nullable Split[] splits;

    /** Per row at which the direction ends. */
    private final Map<Schema.Direction, int[]> degrees = new HashMap<>();

    public LiveContents(Config config, GraphReader reader) {
        schema = config.schema();
        this.reader = reader;
        rosters = IntStream.range(0, schema.types().size())
                .mapToObj(type -> new Roster(reader, type))
                .toList();
        classes = new int[rosters.get(schema.target()).size()][];
        splits = new Split[classes.length];
        readLabels(config.classColumns());
    }

    @Override
    public List<String> ids(int type) {
        return rosters.get(type).ids();
    }

    @Override
    public void putFeatures(int type, TensorWriter.Values out) {
        Roster roster = rosters.get(type);
        int count = Math.max(
                1, Math.min(CHUNK_NODES, CHUNK_VALUES / schema.type(type).width()));
        List<long[]> homes = new ArrayList<>(Collections.nCopies(rosters.size(), new long[0]));
        for (int first = 0; first < roster.size(); first += count) {
            homes.set(type, roster.homes(first, count));
            try (Description description = reader.describe(homes)) {
                description.features(type).forEach(out::putRaw);
            }
        }
    }

    @Override
    public int[][] classes() {
        return classes;
    }

    @Override
    public @Nullable Split[] splits() {
        return splits;
    }

    @Override
    public long edgeCount(Schema.Direction direction) {
        return Arrays.stream(degrees(direction)).asLongStream().sum();
    }

    /** By destination and then source. */
    @Override
    public void putEdges(Schema.Direction direction, TensorWriter.Values out) {
        int[] counts = degrees(direction);
        for (int first = 0, end = 0; first < counts.length; first = end) {
            for (long edges = 0; end < counts.length && end - first < CHUNK_NODES && edges < CHUNK_EDGES; end++) {
                edges += counts[end];
            }
            putSources(direction, first, end, out);
        }
        for (int row = 0; row < counts.length; row++) {
            for (int left = counts[row]; left > 0; left--) {
                out.putLong(row);
            }
        }
    }

    /** Of the edges into the rows {@code [first, end)}. */
    private void putSources(Schema.Direction direction, int first, int end, TensorWriter.Values out) {
        Roster from = rosters.get(direction.from());
        Roster to = rosters.get(direction.to());
        int[] counts = degrees(direction);
        int[][] found = reader.about(Question.SOURCES, to.homes(first, end - first), position(direction)).stream()
                .map(answer -> from.rowsOf(answer.ints()))
                .toArray(int[][]::new);
        int[] rows = new int[Arrays.stream(counts, first, end).sum()];
        int[] next = new int[found.length];
        for (int row = first, at = 0; row < end; at += counts[row++]) {
            int shard = to.shardOf(row);
            System.arraycopy(found[shard], next[shard], rows, at, counts[row]);
            Arrays.sort(rows, at, at + counts[row]);
            next[shard] += counts[row];
        }
        out.putAsLongs(rows, rows.length);
    }

    private int[] degrees(Schema.Direction direction) {
        return degrees.computeIfAbsent(direction, unused -> {
            Roster roster = rosters.get(direction.to());
            int[] counts = new int[roster.size()];
            askEach(Question.DEGREES, roster, (in, row) -> counts[row] = in.index(), position(direction));
            return counts;
        });
    }

    private void readLabels(int[] columns) {
        // Nodes with the same classes share one array.
        Map<IntArrayList, int[]> known = new HashMap<>();
        Arrays.fill(classes, new int[0]);
        askEach(Question.LABELS, rosters.get(schema.target()), (in, row) -> {
            if (in.flag()) {
                splits[row] = SPLITS[in.index()];
                classes[row] = known.computeIfAbsent(
                        IntArrayList.wrap(in.indices()),
                        stored -> stored.intStream()
                                .map(index -> columns[index])
                                .sorted()
                                .toArray());
            }
        });
    }

    /** {@code rowReader} takes each row's part of its shard's answer. */
    private void askEach(Question question, Roster roster, ObjIntConsumer<ByteReader> rowReader, int... arguments) {
        for (int first = 0; first < roster.size(); first += CHUNK_NODES) {
            long[] homes = roster.homes(first, CHUNK_NODES);
            List<ByteReader> answers = reader.about(question, homes, arguments);
            for (int row = first; row < first + homes.length; row++) {
                rowReader.accept(answers.get(roster.shardOf(row)), row);
            }
        }
    }

    private int position(Schema.Direction direction) {
        return schema.directions().indexOf(direction);
    }
}
