package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.config.Encoding;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.learn.evaluation.MeanGraph;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an encoder is shown in the service, where a node's neighbours lie on several shards. */
class EncoderInputTest {
    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void isTheMetapathMeansOfTheWholeGraph(int shards) {
        Schema schema = EvolvingGraph.schema(4);
        List<Event> events = new ArrayList<>();
        EvolvingGraph generator = new EvolvingGraph(shards, 4, events::add);
        generator.grow(60);
        generator.churn(600);

        // A node is known by its own features.
        Map<Float, List<float[]>> shown = new ConcurrentHashMap<>();
        Encoder recorder = channels -> {
            for (int node = 0; node < channels.get(0).length; node++) {
                int row = node;
                shown.put(
                        key(channels.get(0)[row]),
                        channels.stream().map(rows -> rows[row]).toList());
            }
            return channels.get(0);
        };
        Config config = ConfigSource.empty()
                .set("partitions", Integer.toString(shards))
                .set("publish", "{interval: 0, members: true}")
                .resolve(schema)
                .withMethod(Method.HgcRc.PAPER.withEncoder(new Encoding("trained", recorder)));
        try (Simulation simulation = new Simulation(config, 0)) {
            // The labels come last, so that every training node is embedded in the final graph.
            Map<String, Event> labels = new LinkedHashMap<>();
            for (Event event : events) {
                if (event instanceof Event.Label label) {
                    labels.put(label.id(), label);
                }
            }
            simulation.send(events.stream()
                    .filter(event -> !(event instanceof Event.Label))
                    .toList());
            simulation.settle();
            simulation.send(List.copyOf(labels.values()));
            simulation.settle();
        }

        GraphBuilder builder = new GraphBuilder(config);
        EventBatch batch = new EventBatch(schema, 1);
        events.forEach(batch::add);
        builder.apply(batch.take().get(0));
        WholeGraph whole = builder.build().graph();
        int[] training = IntStream.range(0, whole.splits().length)
                .filter(node -> whole.splits()[node] == Split.TRAIN)
                .toArray();
        List<Metapaths.Channel> expected = Metapaths.into(MeanGraph.of(whole), training);
        assertThat(shown).hasSize(training.length);
        for (int node = 0; node < training.length; node++) {
            List<float[]> found = shown.get(key(expected.get(0).rows()[node]));
            for (int channel = 0; channel < expected.size(); channel++) {
                assertThat(found.get(channel))
                        .containsExactly(expected.get(channel).rows()[node], within(1e-5f));
            }
        }
    }

    private static float key(float[] features) {
        return features[0] + 7 * features[1] + 49 * features[2];
    }
}
