package dev.dewpoint.learn.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RealNodesTest {
    @Test
    void miniBatchesHoldEachNodeOnceWithItsExactMetapathMeans() {
        Random random = new Random(0);
        WholeGraph graph = graph(
                600,
                8,
                new WholeGraph.Edges(
                        random.ints(900, 0, 600).toArray(),
                        random.ints(900, 0, 600).toArray()),
                new WholeGraph.Edges(
                        random.ints(700, 0, 600).toArray(),
                        random.ints(700, 0, 3).toArray()));
        MeanGraph means = MeanGraph.of(graph);
        RealNodes real = new RealNodes(graph, means, Metapaths.HOPS);
        List<MiniBatch> miniBatches = real.miniBatches(IntStream.range(0, 600).toArray());
        assertThat(miniBatches).hasSize(3);
        for (int index = 0; index < 3; index++) {
            int[] nodes = IntStream.range(200 * index, 200 * index + 200).toArray();
            MiniBatch expected = means.miniBatches(nodes, real.targets(nodes).toArray(float[][]::new))
                    .get(0);
            MiniBatch found = miniBatches.get(index);
            assertThat(found.widths()).isEqualTo(expected.widths());
            assertThat(found.targets()).isEqualTo(expected.targets());
            for (int channel = 0; channel < found.channels().size(); channel++) {
                assertThat(found.channels().get(channel))
                        .containsExactly(expected.channels().get(channel), within(1e-5f));
            }
        }
    }

    /** Its training nodes' metapath means would take over 100 GB. */
    @Test
    void trainingTakesTheSameStepsAndRoomHoweverLargeTheGraph() {
        WholeGraph graph = graph(1_000_000, 4000, WholeGraph.Edges.NONE, WholeGraph.Edges.NONE);
        Evaluation evaluation = new Evaluation(graph, new Trainer(new SeHgnn.Shape(4, 1, false), 1, 1));
        Evaluation.Trial whole = evaluation.ofWholeGraph(0);
        assertThat(whole.size().trainingRows()).isEqualTo(999_980);
        assertThat(whole.steps())
                .isEqualTo(evaluation.ofRandomSample(3, 0).steps())
                .isEqualTo(4);
    }

    @Test
    void aSampleIsAsLargeAsWhatItHearsWithinTwoHops() {
        // A chain from 0 to 4, whose first node shares a tag with node 9.
        WholeGraph graph = graph(
                30,
                8,
                new WholeGraph.Edges(new int[] {0, 1, 2, 3}, new int[] {1, 2, 3, 4}),
                new WholeGraph.Edges(new int[] {0, 9, 4}, new int[] {0, 0, 1}));
        int paperBytes = 4 * (8 + 2);
        assertThat(Size.around(graph, new int[] {0}, 2)).isEqualTo(new Size(5, 1, 6, 4 * paperBytes + 4 * 16));
        assertThat(Size.around(graph, new int[] {0, 1}, 0)).isEqualTo(new Size(2, 2, 0, 2 * paperBytes));
        assertThat(Size.of(graph)).isEqualTo(new Size(33, 10, 14, 30 * paperBytes + 7 * 16));
    }

    /** Papers with sparse features, of which the first 20 are held out, and three tags without any. */
    private static WholeGraph graph(int papers, int width, WholeGraph.Edges cites, WholeGraph.Edges tagged) {
        Schema schema = new Schema(
                List.of(new Schema.NodeType("paper", width, false), new Schema.NodeType("tag", 0, false)),
                List.of(new Schema.Relation("cites", 0, 0, true), new Schema.Relation("tagged", 0, 1, true)),
                0,
                List.of("a", "b"),
                false);
        return new WholeGraph(
                schema,
                List.of(
                        new FeatureRows(papers, row -> Packed.ones(new int[] {row % width}, width)),
                        FeatureRows.featureless(3)),
                List.of(cites, tagged),
                IntStream.range(0, papers).mapToObj(row -> new int[] {row % 2}).toArray(int[][]::new),
                IntStream.range(0, papers)
                        .mapToObj(row -> row < 10 ? Split.VAL : row < 20 ? Split.TEST : Split.TRAIN)
                        .toArray(Split[]::new));
    }
}
