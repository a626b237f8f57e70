package dev.dewpoint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.testing.NaiveGraph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A sample as a client reads it, and what the contract says of it. */
public final class SampleFile {
    private final Schema schema;
    private final TensorReader tensors;
    private final List<List<Node>> nodes = new ArrayList<>();

    /** An edge, as it points towards the seeds. */
    public record Arrow(String path, Node from, Node to) {}

    public SampleFile(Schema schema, byte[] bytes) {
        this.schema = schema;
        tensors = TensorReader.of(bytes);
        for (int type = 0; type < schema.types().size(); type++) {
            int[] text = tensors.get("id/" + schema.type(type).name(), Dtype.U8).readInts();
            byte[] utf8 = new byte[text.length];
            IntStream.range(0, text.length).forEach(at -> utf8[at] = (byte) text[at]);
            List<Node> ofType = new ArrayList<>();
            int from = 0;
            for (int length : tensors.get("id_length/" + schema.type(type).name(), Dtype.I32, Dtype.I64)
                    .readInts()) {
                ofType.add(new Node(type, new String(utf8, from, length, UTF_8)));
                from += length;
            }
            nodes.add(ofType);
        }
    }

    public Tree metadata() {
        return Tree.parseJson(tensors.metadata().get("dewpoint").text());
    }

    public List<Node> seeds() {
        return nodes.get(schema.target())
                .subList(0, (int) metadata().get("seeds").whole(0, Integer.MAX_VALUE));
    }

    public List<Arrow> arrows() {
        List<Arrow> arrows = new ArrayList<>();
        for (Schema.Direction direction : schema.publishedDirections()) {
            String path = schema.path(direction);
            TensorReader.Tensor index = tensors.get("edge_index/" + path, Dtype.I64);
            int[] ends = index.readInts(0, 2 * index.side(1), 0, Integer.MAX_VALUE);
            for (int at = 0; at < ends.length / 2; at++) {
                arrows.add(new Arrow(
                        path,
                        nodes.get(direction.from()).get(ends[at]),
                        nodes.get(direction.to()).get(ends[ends.length / 2 + at])));
            }
        }
        return arrows;
    }

    /** It has all that lies within {@code hops} of its seeds and no more. They are from {@code split}, unless that is null. */
    public void checkFull(NaiveGraph graph, int hops, Split split) {
        List<Arrow> expected = new ArrayList<>();
        Set<Node> reached = new HashSet<>(seeds());
        Set<Node> frontier = Set.copyOf(reached);
        for (int hop = 0; hop < hops; hop++) {
            List<Arrow> found = arrowsInto(graph, frontier);
            expected.addAll(found);
            frontier = found.stream().map(Arrow::from).filter(reached::add).collect(Collectors.toSet());
        }
        assertThat(nodes.stream()
                        .flatMap(List::stream)
                        .map(Node::toString)
                        .sorted()
                        .toList())
                .isEqualTo(reached.stream().map(Node::toString).sorted().toList());
        assertThat(arrows().stream().map(Arrow::toString).sorted().toList())
                .isEqualTo(expected.stream().map(Arrow::toString).sorted().toList());
        for (int type = 0; type < nodes.size(); type++) {
            for (int at = 0; at < nodes.get(type).size(); at++) {
                assertThat(floats("x/" + schema.type(type).name(), at))
                        .containsExactly(graph.nodes().get(nodes.get(type).get(at)));
            }
        }
        checkLabels(graph, split);
    }

    private void checkLabels(NaiveGraph graph, Split split) {
        List<Node> targets = nodes.get(schema.target());
        int labelled = split == null ? 0 : seeds().size();
        for (int at = 0; at < targets.size(); at++) {
            float[] expected = new float[schema.classes().size()];
            if (at < labelled) {
                Event.Label label = graph.label(targets.get(at).id());
                assertThat(label.split()).isEqualTo(split);
                Arrays.stream(label.classes()).forEach(index -> expected[index] = 1);
            }
            assertThat(floats("y/" + schema.targetName(), at)).containsExactly(expected);
        }
        for (Split mask : Split.values()) {
            assertThat(tensors.get(mask.spelling() + "_mask/" + schema.targetName(), Dtype.BOOL)
                            .readInts())
                    .isEqualTo(IntStream.range(0, targets.size())
                            .map(at -> mask == split && at < labelled ? 1 : 0)
                            .toArray());
        }
    }

    private List<Arrow> arrowsInto(NaiveGraph graph, Set<Node> ends) {
        return schema.publishedDirections().stream()
                .flatMap(direction -> graph.edges().stream()
                        .filter(edge -> edge.relation() == direction.relation())
                        .map(edge -> direction.reversed()
                                ? new Arrow(schema.path(direction), edge.dst(), edge.src())
                                : new Arrow(schema.path(direction), edge.src(), edge.dst())))
                .filter(arrow -> ends.contains(arrow.to()))
                .toList();
    }

    private float[] floats(String name, int node) {
        TensorReader.Tensor tensor = tensors.get(name, Dtype.F32);
        float[] values = new float[tensor.side(1)];
        tensor.readFloats((long) node * values.length, values, values.length);
        return values;
    }
}
