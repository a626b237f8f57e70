package dev.dewpoint.learn.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Python client's draws are held to the same fixture. */
class DrawsTest {
    private static final int DRAWS = 200;

    @Test
    void drawsHaveTheDistributionOfTheFixture() throws IOException {
        Tree fixture = Tree.parseJson(Files.readString(Path.of("src/test/resources/draws.json")));
        Schema schema = ConfigSource.ofText("config", """
                        name: draws
                        nodes: {a: {features: 2}, b: {features: 1}}
                        relations: {link: {from: a, to: b}}
                        target: {type: a, classes: [common, rare]}
                        """).resolve().schema();
        Draws draws = new CondensedGraph(fileOf(fixture), schema).draws();
        SplittableRandom random = new SplittableRandom(0);
        List<Map<String, double[]>> figures = Stream.generate(() -> figuresOf(draws.next(random)))
                .limit(DRAWS)
                .toList();

        assertThat(fixture.get("expected").children())
                .containsOnlyKeys(figures.get(0).keySet());
        fixture.get("expected").children().forEach((name, values) -> {
            double[] expected = numbers(values);
            for (int at = 0; at < expected.length; at++) {
                int place = at;
                double mean = figures.stream()
                                .mapToDouble(one -> one.get(name)[place])
                                .sum()
                        / DRAWS;
                assertThat(mean)
                        .as("%s, at %d", name, at)
                        .isCloseTo(
                                expected[at],
                                within(0.08 * Math.sqrt(Math.abs(expected[at])) * (expected[at] > 8 ? 2 : 0.5)));
            }
        });
    }

    private static Map<String, double[]> figuresOf(Draws.Drawn drawn) {
        int[] a = drawn.copies().get(0).rows;
        int[] b = drawn.copies().get(1).rows;
        List<List<Integer>> links = edgesOf(drawn.graph().means().get(0));
        List<List<Integer>> reverses = edgesOf(drawn.graph().means().get(1));
        Set<List<Integer>> reversed = Set.copyOf(reverses);
        double[] most = new double[2];
        double[] degrees = counts(links.stream().mapToInt(edge -> edge.get(1)), b.length);
        IntStream.range(0, b.length).forEach(node -> most[b[node]] = Math.max(most[b[node]], degrees[node]));
        double[] moments = new double[5];
        int members = drawn.copies().get(0).counts[0];
        for (int node = 0; node < members; node++) {
            float[] x = drawn.graph().features(0, node);
            double[] terms = {x[0], x[1], Math.pow(x[0] - 1, 2), Math.pow(x[1] + 1, 2), (x[0] - 1.0) * (x[1] + 1)};
            Arrays.setAll(moments, at -> moments[at] + terms[at] / members);
        }
        return Map.of(
                "nodes of a", counts(Arrays.stream(a), 3),
                "nodes of b", counts(Arrays.stream(b), 2),
                "training nodes", counts(Arrays.stream(drawn.trainingNodes()).map(node -> a[node]), 3),
                "link by source and destination row",
                        counts(links.stream().mapToInt(edge -> 2 * a[edge.get(0)] + b[edge.get(1)]), 6),
                "rev_link by source and destination row",
                        counts(reverses.stream().mapToInt(edge -> 3 * b[edge.get(0)] + a[edge.get(1)]), 6),
                "most edges into a node of each row of b", most,
                "edges that have their reverse",
                        new double[] {
                            (double) links.stream()
                                    .filter(edge -> reversed.contains(List.of(edge.get(1), edge.get(0))))
                                    .count()
                        },
                "means, variances and covariance of the first row", moments);
    }

    private static List<List<Integer>> edgesOf(MeanGraph.Means means) {
        return IntStream.range(0, means.starts().length - 1)
                .boxed()
                .flatMap(node -> Arrays.stream(means.sources(), means.starts()[node], means.starts()[node + 1])
                        .mapToObj(source -> List.of(source, node)))
                .toList();
    }

    private static double[] counts(IntStream values, int limit) {
        double[] counts = new double[limit];
        values.forEach(value -> counts[value]++);
        return counts;
    }

    private static TensorReader fileOf(Tree fixture) {
        TensorWriter out = new TensorWriter();
        fixture.get("tensors").children().forEach((name, tensor) -> {
            Dtype dtype = Dtype.valueOf(tensor.get("dtype").text());
            out.add(
                    name,
                    dtype,
                    values -> Arrays.stream(numbers(tensor.get("values"))).forEach(value -> {
                        switch (dtype) {
                            case F32 -> values.putFloat((float) value);
                            case I64 -> values.putLong((long) value);
                            default -> values.putBytes(new byte[] {(byte) (int) value});
                        }
                    }),
                    tensor.get("shape").list().stream().mapToLong(Tree::count).toArray());
        });
        return TensorReader.of(out.toBytes(Map.of(
                SnapshotFile.METADATA_KEY, Tree.toJson(fixture.get("metadata").value()))));
    }

    private static double[] numbers(Tree list) {
        return list.list().stream()
                .mapToDouble(item -> item.number("a number", any -> true))
                .toArray();
    }
}
