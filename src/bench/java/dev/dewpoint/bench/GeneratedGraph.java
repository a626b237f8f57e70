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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/** Writes the demo's graph, at any size, as a graph file. */
final class GeneratedGraph {
    private static final int WIDTH = 128;

    private GeneratedGraph() {}

    static Path write(int papers, long seed, Path file) throws IOException {
        Schema schema = EvolvingGraph.schema(WIDTH);
        Path folder = Files.createTempDirectory(file.getParent(), "spools");
        List<Spool> features = Spool.several(folder, 2);
        List<Spool> ends = Spool.several(folder, 2 * schema.relations().size());
        int[] classOf = new int[papers];
        Split[] splitOf = new Split[papers];
        new EvolvingGraph(seed, WIDTH, event -> {
                    if (event instanceof Event.Node node) {
                        for (float value : Packed.unpack(node.features(), WIDTH)) {
                            features.get(node.type()).add(Float.floatToRawIntBits(value));
                        }
                    } else if (event instanceof Event.Edge edge) {
                        ends.get(2 * edge.relation()).add(Integer.parseInt(edge.src()));
                        ends.get(2 * edge.relation() + 1).add(Integer.parseInt(edge.dst()));
                    } else if (event instanceof Event.Label label) {
                        classOf[Integer.parseInt(label.id())] = label.classes()[0];
                        splitOf[Integer.parseInt(label.id())] = label.split();
                    }
                })
                .grow(papers);

        // Topics get features here, as other condensers need them.
        IntSummaryStatistics topicIds = new IntSummaryStatistics();
        ends.get(ends.size() - 1).forEach(topicIds);
        int topics = topicIds.getMax() + 1;
        TensorWriter tensors = new TensorWriter()
                .add(
                        "x/topic",
                        Dtype.F32,
                        out -> IntStream.range(0, topics)
                                .forEach(id -> out.putFloats(IdentityCode.of(Integer.toString(id)))),
                        topics,
                        IdentityCode.WIDTH);
        for (int type = 0; type < features.size(); type++) {
            Spool bits = features.get(type);
            tensors.add(
                    "x/" + schema.type(type).name(),
                    Dtype.F32,
                    out -> bits.forEach(out::putInt),
                    bits.size() / WIDTH,
                    WIDTH);
        }
        for (Schema.Direction direction : schema.directions()) {
            if (!direction.reversed()) {
                List<Spool> pair = ends.subList(2 * direction.relation(), 2 * direction.relation() + 2);
                tensors.add(
                        "edge_index/" + schema.path(direction),
                        Dtype.I64,
                        out -> pair.forEach(side -> side.forEach(out::putLong)),
                        2,
                        pair.get(0).size());
            }
        }
        int classes = schema.classes().size();
        tensors.add(
                "y/paper",
                Dtype.F32,
                out -> Arrays.stream(classOf)
                        .forEach(index ->
                                out.putFloats(Packed.unpack(Packed.ones(new int[] {index}, classes), classes))),
                papers,
                classes);
        for (Split split : Split.values()) {
            tensors.add(
                    split.spelling() + "_mask/paper",
                    Dtype.BOOL,
                    out -> Arrays.stream(splitOf).forEach(given -> out.putBoolean(given == split)),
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
        Utils.delete(folder.toFile());
        return file;
    }
}
