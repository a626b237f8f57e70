package dev.dewpoint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.input.Input;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the file of a whole graph against a naive one. */
public final class Exports {
    private Exports() {}

    public static void check(NaiveGraph expected, Path path) throws IOException {
        Schema schema = expected.schema();
        WholeGraph found = new Input(path.toString()).readGraph(carried -> carried, Progress.NONE);
        TensorReader file = TensorReader.of(Files.readAllBytes(path));
        List<List<NaiveGraph.Node>> nodes = new ArrayList<>();
        for (int type = 0; type < schema.types().size(); type++) {
            String name = schema.type(type).name();
            nodes.add(new ArrayList<>());
            int[] bytes = file.get("id/" + name, Dtype.U8).readInts();
            FeatureRows rows = found.features().get(found.schema().typeNames().indexOf(name));
            int at = 0;
            for (int length : file.get("id_length/" + name, Dtype.I32).readInts()) {
                NaiveGraph.Node node = new NaiveGraph.Node(
                        type, new String(new String(bytes, at, length).getBytes(StandardCharsets.ISO_8859_1), UTF_8));
                assertThat(Packed.unpack(
                                rows.get(nodes.get(type).size()),
                                schema.type(type).width()))
                        .as("%s", node)
                        .isEqualTo(expected.nodes().get(node));
                nodes.get(type).add(node);
                at += length;
            }
        }
        assertThat(nodes.stream().flatMap(List::stream))
                .hasSameSizeAs(expected.nodes().keySet());

        List<List<Object>> edges = new ArrayList<>();
        for (Schema.Relation relation : schema.relations()) {
            int index = found.schema().relationNames().indexOf(relation.name());
            WholeGraph.Edges list = found.edges().get(index);
            assertThat(found.schema().relations().get(index).reverse()).isEqualTo(relation.reverse());
            for (int edge = 0; edge < list.src().length; edge++) {
                edges.add(List.of(
                        relation.name(),
                        nodes.get(relation.from()).get(list.src()[edge]),
                        nodes.get(relation.to()).get(list.dst()[edge])));
            }
        }
        assertThat(tally(edges.stream()))
                .isEqualTo(tally(expected.edges().stream()
                        .map(edge -> List.<Object>of(
                                schema.relations().get(edge.relation()).name(), edge.src(), edge.dst()))));

        for (int row = 0; row < found.splits().length; row++) {
            Event.Label label =
                    expected.label(nodes.get(schema.target()).get(row).id());
            assertThat(found.splits()[row]).isEqualTo(label == null ? null : label.split());
            assertThat(found.classes()[row]).isEqualTo(label == null ? new int[0] : label.classes());
        }
    }

    private static Map<List<Object>, Long> tally(Stream<List<Object>> edges) {
        return edges.collect(Collectors.groupingBy(edge -> edge, Collectors.counting()));
    }
}
