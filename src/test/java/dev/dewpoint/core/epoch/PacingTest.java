package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.intake.Vocabulary;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When epochs begin, and how much they take. Each snapshot is checked against its offsets as it comes. */
@Timeout(120)
class PacingTest {
    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void aBacklogIsTakenInGrowingStepsNoOftenerThanTheInterval(int shards) {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 40ms, members: true}")
                .set("partitions", Integer.toString(shards))
                .resolve(EvolvingGraph.schema(4));
        List<Event> events = new ArrayList<>();
        new EvolvingGraph(0, 4, events::add).grow(60);
        // This seed has short rounds.
        try (Simulation simulation = new Simulation(config, 1)) {
            simulation.send(events);
            simulation.settle();
            List<Manifest> manifests = simulation.manifests;
            assertThat(manifests.stream()
                            .map(manifest -> manifest.header().offsets().sum())
                            .distinct())
                    .as("snapshots within the one batch of each partition")
                    .hasSizeGreaterThan(3);
            for (int at = 1; at < manifests.size(); at++) {
                assertThat(manifests.get(at).publishedMillis()
                                - manifests.get(at - 1).publishedMillis())
                        .isGreaterThanOrEqualTo(39);
            }
        }
    }

    @Test
    void aPartitionWithABacklogHoldsBackTheLaterRecordsOfOthers() {
        Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(1));
        Offsets.Partition old = new Offsets.Partition("events", 0);
        Offsets.Partition added = new Offsets.Partition("events", 1);
        Map<Offsets.Partition, Deque<byte[]>> batches = Map.of(
                old, new ArrayDeque<>(List.of(batch(config, 0, 10, false), batch(config, 1, 20, false))),
                added, new ArrayDeque<>(List.of(batch(config, 0, 30, true))));
        Merger merger = new Merger(partition -> batches.get(partition).remove());
        GraphBuilder builder = new GraphBuilder(config);
        builder.apply(merger, new Cut(new Offsets(new TreeMap<>(Map.of(old, 1L, added, 1L))), Set.of(old), 100));
        assertThat(merger.offsets().next()).isEqualTo(Map.of(old, 1L, added, 0L));
        builder.apply(merger, new Cut(new Offsets(new TreeMap<>(Map.of(old, 2L, added, 1L))), Set.of(), 100));
        assertThat(merger.offsets().sum()).isEqualTo(3);
        assertThat(builder.build().ids().get(0)).isEmpty();
    }

    private static byte[] batch(Config config, long offset, long stamp, boolean delete) {
        EventBatch batch = new EventBatch(config.schema(), 1);
        batch.begin(offset, stamp, "node", false);
        batch.add(new Event.Node(0, "p", new float[] {1}, delete));
        return batch.take(offset + 1, Vocabulary.of(config)).get(0);
    }
}
