package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that were kept up to date through long churn are as good as fresh ones. */
@Timeout(240)
class LongChurnTest {
    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 2})
    void theyExplainAsMuchOfTheFeaturesAndUseTheBudget(int shards) {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 0, members: true}")
                .set("condense.ratio", "0.05")
                .set("partitions", Integer.toString(shards))
                .resolve(EvolvingGraph.schema(16));
        List<Event> all = new ArrayList<>();
        EvolvingGraph graph = new EvolvingGraph(shards, 16, all::add);
        graph.grow(1500);
        int grown = all.size();
        try (Simulation simulation = new Simulation(config, 0)) {
            simulation.oracle = null;
            for (int sent = 0; sent < 4 * grown; graph.churn(500)) {
                simulation.send(all.subList(sent, all.size()));
                simulation.settle();
                sent = all.size();
            }
            EventBatch batch = new EventBatch(config.schema(), 1);
            all.subList(0, (int) simulation.snapshot().header().offsets().sum()).forEach(batch::add);
            Condenser condenser = new Condenser(config);
            condenser.apply(batch.take().get(0));
            Snapshot fresh = condenser.condense(0, Progress.NONE);
            assertThat((double) simulation.snapshot().rowCount()).isGreaterThan(0.93 * fresh.rowCount());
            for (int type = 0; type < 2; type++) {
                assertThat(explained(simulation.snapshot(), type)).isGreaterThan(0.9 * explained(fresh, type));
            }
        }
    }

    /** The share of the features' squares that lies in the rows' means. */
    private static double explained(Snapshot snapshot, int type) {
        double between = 0;
        double within = 0;
        for (Row row : snapshot.rows(type)) {
            float[] means = Packed.unpack(row.means(), 16);
            float[] deviations = Packed.unpack(row.deviations(), 16);
            between += (double) row.size() * Vectors.dot(means, means);
            within += (double) row.size() * Vectors.dot(deviations, deviations);
        }
        return between / (between + within);
    }
}
