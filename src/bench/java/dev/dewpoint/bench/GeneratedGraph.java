package dev.dewpoint.bench;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the demo's graph, at any size, as a graph file. */
final class GeneratedGraph {
    private static final int WIDTH = 128;

    private GeneratedGraph() {}

    static Path write(int papers, long seed, Path file) throws IOException {
        Schema schema = EvolvingGraph.schema(WIDTH);
        List<List<float[]>> features = List.of(new ArrayList<>(), new ArrayList<>());
        List<IntArrayList> ends = Stream.generate(IntArrayList::new)
                .limit(2L * schema.relations().size())
                .toList();
        List<Event.Label> labels = new ArrayList<>();
        new EvolvingGraph(seed, WIDTH, event -> {
                    if (event instanceof Event.Node node) {
                        features.get(node.type()).add(Packed.unpack(node.features(), WIDTH));
                    } else if (event instanceof Event.Edge edge) {
                        ends.get(2 * edge.relation()).add(Integer.parseInt(edge.src()));
                        ends.get(2 * edge.relation() + 1).add(Integer.parseInt(edge.dst()));
                    } else {
                        labels.add((Event.Label) event);
                    }
                })
                .grow(papers);

        // Topics get features here, as other condensers need them.
        int topics = ends.get(ends.size() - 1).intStream().max().orElseThrow() + 1;
        TensorWriter tensors = new TensorWriter()
                .add(
                        "x/topic",
                        Dtype.F32,
                        out -> IntStream.range(0, topics)
                                .forEach(id -> out.putFloats(IdentityCode.of(Integer.toString(id)))),
                        topics,
                        IdentityCode.WIDTH);
        for (int type = 0; type < features.size(); type++) {
            List<float[]> rows = features.get(type);
            tensors.add(
                    "x/" + schema.type(type).name(),
                    Dtype.F32,
                    out -> rows.forEach(out::putFloats),
                    rows.size(),
                    WIDTH);
        }
        for (Schema.Direction direction : schema.directions()) {
            if (!direction.reversed()) {
                List<IntArrayList> pair = ends.subList(2 * direction.relation(), 2 * direction.relation() + 2);
                tensors.add(
                        "edge_index/" + schema.path(direction),
                        Dtype.I64,
                        out -> pair.forEach(side -> side.intStream().forEach(out::putLong)),
                        2,
                        pair.get(0).size());
            }
        }
        int classes = schema.classes().size();
        tensors.add(
                "y/paper",
                Dtype.F32,
                out -> labels.forEach(
                        label -> out.putFloats(Packed.unpack(Packed.ones(label.classes(), classes), classes))),
                papers,
                classes);
        for (Split split : Split.values()) {
            tensors.add(
                    split.spelling() + "_mask/paper",
                    Dtype.BOOL,
                    out -> labels.forEach(label -> out.putBoolean(label.split() == split)),
                    papers);
        }
        try (OutputFile out = new OutputFile(file)) {
            tensors.write(
                    Map.of(
                            "dewpoint",
                            Tree.toJson(Map.of(
                                    "format", 1, "target", "paper", "classes", schema.classes(), "multilabel", false))),
                    out.channel());
            out.commit();
        }
        return file;
    }
}
