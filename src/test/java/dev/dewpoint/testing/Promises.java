package dev.dewpoint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.testing.NaiveGraph.Node;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks a snapshot file and its members file against a naive graph: exact, within budget, role-aware, complete. */
public final class Promises {
    private final NaiveGraph graph;
    private final Schema schema;
    private final TensorReader file;
    private final Map<Node, Integer> rowOf = new HashMap<>();

    private Promises(NaiveGraph graph, byte[] snapshot, byte[] membersCsv) throws IOException {
        this.graph = graph;
        schema = graph.schema();
        file = TensorReader.of(snapshot);
        try (var lines =
                de.siegmar.fastcsv.reader.CsvReader.builder().ofNamedCsvRecord(new String(membersCsv, UTF_8))) {
            for (var line : lines) {
                Node node = new Node(
                        schema.typeNames().indexOf(Members.valueOf(line.getField("type"))),
                        Members.valueOf(line.getField("id")));
                assertThat(rowOf.put(node, Integer.parseInt(line.getField("row"))))
                        .as("%s is listed once", node)
                        .isNull();
                assertThat(graph.nodes().containsKey(node))
                        .as("%s exists", node)
                        .isTrue();
            }
        }
    }

    public static void check(NaiveGraph graph, Config.Condense settings, Snapshot snapshot, Members members) {
        check(graph, settings, snapshot, members, true);
    }

    /** Which edges are kept is no promise, so the snapshot of an earlier release is checked without {@code todaysEdges}. */
    public static void check(
            NaiveGraph graph, Config.Condense settings, Snapshot snapshot, Members members, boolean todaysEdges) {
        try {
            ByteArrayOutputStream csv = new ByteArrayOutputStream();
            members.writeCsv(snapshot, Channels.newChannel(csv));
            new Promises(graph, SnapshotFile.toBytes(snapshot), csv.toByteArray()).check(settings, todaysEdges);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void check(NaiveGraph graph, Config.Condense settings, byte[] snapshot, byte[] membersCsv)
            throws IOException {
        new Promises(graph, snapshot, membersCsv).check(settings, true);
    }

    private void check(Config.Condense settings, boolean todaysEdges) {
        checkBudget(settings);
        if (settings.method() instanceof Method.HgcRc) {
            checkOnlyOtherTargetsLeftOut();
        } else {
            checkComplete();
        }
        IntStream.range(0, schema.types().size()).forEach(this::checkRows);
        schema.publishedDirections().forEach(direction -> checkEdges(direction, settings, todaysEdges));
    }

    private void checkBudget(Config.Condense settings) {
        long budget = 0;
        long rows = 0;
        for (int type = 0; type < schema.types().size(); type++) {
            int wanted = type;
            long nodes = graph.nodes().keySet().stream()
                    .filter(node -> node.type() == wanted)
                    .count();
            budget += nodes == 0 ? 0 : Math.max(1, (long) (settings.ratio() * nodes + 1e-9));
            rows += sizes(type).length;
        }
        assertThat(rows)
                .as("rows")
                .isLessThanOrEqualTo(Math.max(
                        Math.min(budget, settings.maxNodes()),
                        schema.types().size() + schema.classes().size()));
    }

    private void checkComplete() {
        Set<Node> needed = graph.nodes().keySet().stream()
                .filter(node -> graph.trainingClasses(node) != null)
                .collect(Collectors.toCollection(HashSet::new));
        for (int hop = 0; hop < 2; hop++) {
            Set<Node> before = new HashSet<>(needed);
            for (NaiveGraph.Edge edge : graph.edges()) {
                if (before.contains(edge.src()) || before.contains(edge.dst())) {
                    needed.addAll(List.of(edge.src(), edge.dst()));
                }
            }
        }
        needed.removeAll(rowOf.keySet());
        assertThat(needed)
                .as("nodes within 2 hops of a training node that have no row")
                .isEmpty();
    }

    private void checkOnlyOtherTargetsLeftOut() {
        assertThat(rowOf.keySet())
                .isEqualTo(graph.nodes().keySet().stream()
                        .filter(node -> node.type() != schema.target() || graph.trainingClasses(node) != null)
                        .collect(Collectors.toSet()));
    }

    private void checkRows(int type) {
        String name = schema.type(type).name();
        int[] sizes = sizes(type);
        Map<Integer, List<Node>> members =
                rowOf.keySet().stream().filter(node -> node.type() == type).collect(Collectors.groupingBy(rowOf::get));
        assertThat(members).as("rows of %s", name).hasSize(sizes.length);
        for (int row = 0; row < sizes.length; row++) {
            assertThat(members.get(row)).as("members of %s row %d", name, row).hasSize(sizes[row]);
            List<float[]> features =
                    members.get(row).stream().map(graph.nodes()::get).toList();
            float[] means = row("x/" + name, row);
            float[] deviations = row("x_std/" + name, row);
            assertThat(means).hasSize(schema.type(type).width());
            for (int column = 0; column < means.length; column++) {
                double mean = 0;
                double largest = 0;
                for (float[] values : features) {
                    mean += values[column];
                    largest = Math.max(largest, Math.abs(values[column]));
                }
                mean /= features.size();
                double squares = 0;
                for (float[] values : features) {
                    squares += Math.pow(values[column] - mean, 2);
                }
                checkClose("x/" + name, means[column], mean, largest);
                checkClose("x_std/" + name, deviations[column], Math.sqrt(squares / features.size()), largest);
            }
            if (type == schema.target()) {
                checkLabels(row, members.get(row));
            }
        }
    }

    private void checkLabels(int row, List<Node> members) {
        boolean trains =
                file.get("train_mask/" + schema.targetName(), Dtype.BOOL).readInts()[row] == 1;
        double[] counts = new double[schema.classes().size()];
        for (Node node : members) {
            assertThat(graph.trainingClasses(node) != null)
                    .as("%s trains if its row does", node)
                    .isEqualTo(trains);
            if (trains) {
                Arrays.stream(graph.trainingClasses(node)).forEach(index -> counts[index]++);
            }
        }
        float[] shares = row("y/" + schema.targetName(), row);
        for (int index = 0; index < counts.length; index++) {
            checkClose("y", shares[index], counts[index] / members.size(), 0);
            assertThat(schema.multilabel() || shares[index] == 0 || shares[index] == 1)
                    .as("row %d has one class", row)
                    .isTrue();
        }
    }

    private void checkEdges(Schema.Direction direction, Config.Condense settings, boolean todaysEdges) {
        int[] sizes = sizes(direction.to());
        Map<List<Integer>, Integer> truth = new HashMap<>();
        int[] totals = new int[sizes.length];
        for (NaiveGraph.Edge edge : graph.edges()) {
            Integer src = rowOf.get(direction.reversed() ? edge.dst() : edge.src());
            Integer dst = rowOf.get(direction.reversed() ? edge.src() : edge.dst());
            if (edge.relation() == direction.relation() && src != null && dst != null) {
                truth.merge(List.of(src, dst), 1, Integer::sum);
                totals[dst]++;
            }
        }
        String path = schema.path(direction);
        int[] counts = file.get("edge_count/" + path, Dtype.I64).readInts();
        int[] index = file.get("edge_index/" + path, Dtype.I64)
                .shaped(2, counts.length)
                .readInts(0, 2 * counts.length, 0, Integer.MAX_VALUE);
        float[] weights = floats("edge_weight/" + path, 0, counts.length);
        Map<List<Integer>, Float> kept = new HashMap<>();
        for (int edge = 0; edge < counts.length; edge++) {
            List<Integer> pair = List.of(index[edge], index[counts.length + edge]);
            assertThat(counts[edge]).as("edge_count/%s", path).isEqualTo(truth.get(pair));
            assertThat(kept.put(pair, weights[edge]))
                    .as("an edge of %s is listed once", path)
                    .isNull();
        }
        float[] degrees = floats("degree/" + path, 0, sizes.length);
        for (int row = 0; row < sizes.length; row++) {
            checkClose("degree/" + path, degrees[row], (double) totals[row] / sizes[row], 0);
        }
        if (settings.method() instanceof Method.HgcRc paper) {
            checkDense(paper, truth, kept, sizes(direction.from()), sizes);
        } else if (todaysEdges) {
            truth.keySet().stream()
                    .collect(Collectors.groupingBy(pair -> pair.get(1)))
                    .values()
                    .forEach(pairs -> checkStrongest(pairs, truth, kept, settings.ratio()));
        }
    }

    /** Of the edges into one row. */
    private static void checkStrongest(
            List<List<Integer>> pairs,
            Map<List<Integer>, Integer> truth,
            Map<List<Integer>, Float> kept,
            double ratio) {
        IntSummaryStatistics in =
                pairs.stream().filter(kept::containsKey).mapToInt(truth::get).summaryStatistics();
        IntSummaryStatistics out = pairs.stream()
                .filter(pair -> !kept.containsKey(pair))
                .mapToInt(truth::get)
                .summaryStatistics();
        long most = Math.max(10, Math.min(34, Math.round(27 * Math.cbrt(0.02 / ratio))));
        double wanted = 0.7 * (in.getSum() + out.getSum());
        assertThat(in.getCount()).as("edges kept").isBetween(1L, most);
        assertThat(in.getSum() >= wanted || in.getCount() == most)
                .as("the kept edges cover 70%% of the count, or are as many as a row may have")
                .isTrue();
        assertThat((double) (in.getSum() - in.getMin()))
                .as("without the last that was needed")
                .isLessThan(wanted);
        assertThat(out.getMax()).as("the heaviest dropped edge").isLessThanOrEqualTo(in.getMin());
        pairs.stream()
                .filter(kept::containsKey)
                .forEach(pair -> checkClose("edge_weight", kept.get(pair), (double) truth.get(pair) / in.getSum(), 0));
    }

    /** Eq. 20 to 22. */
    private static void checkDense(
            Method.HgcRc method,
            Map<List<Integer>, Integer> truth,
            Map<List<Integer>, Float> kept,
            int[] srcSizes,
            int[] dstSizes) {
        Map<List<Integer>, Double> densities = new HashMap<>();
        truth.forEach((pair, count) ->
                densities.put(pair, count / ((double) srcSizes[pair.get(0)] * dstSizes[pair.get(1)])));
        double mean = densities.values().stream()
                .mapToDouble(density -> density)
                .average()
                .orElse(0);
        boolean allEqual = Set.copyOf(densities.values()).size() == 1;
        densities.forEach((pair, density) -> {
            double score = 1 / (1 + Math.exp(-method.alpha() * (density - mean)));
            if (allEqual || Math.abs(score - method.delta()) > 1e-7) {
                assertThat(kept.get(pair))
                        .as("the weight at density %s, of a mean %s", density, mean)
                        .isEqualTo(allEqual || score > method.delta() ? Float.valueOf(1) : null);
            }
        });
    }

    /** To float precision, or to double precision of the largest value that went into it. */
    private static void checkClose(String what, double found, double expected, double largest) {
        if (!(Math.abs(found - expected) <= 2e-7 * Math.abs(expected) + 1e-13 * largest)) {
            throw new AssertionError(what + " is " + found + ", expected " + expected);
        }
    }

    private int[] sizes(int type) {
        return file.get("size/" + schema.type(type).name(), Dtype.I64).readInts();
    }

    private float[] row(String name, int row) {
        int width = file.get(name, Dtype.F32).side(1);
        return floats(name, (long) row * width, width);
    }

    private float[] floats(String name, long from, int count) {
        float[] values = new float[count];
        file.get(name, Dtype.F32).readFloats(from, values, count);
        return values;
    }
}
