package dev.dewpoint.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.epoch.Condenser;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaperBudgetingTest {
    private static final int TOPIC = 2;

    /** The graph has 200 papers, 300 authors and 20 topics, which allows 156 rows. */
    @ParameterizedTest(name = "budget: {0}")
    @CsvSource({"training,6", "target,6", "shared,20"})
    void onlyTheSharedBudgetKeepsASmallTypeWhole(String budget, int topicRows) {
        Config config = ConfigSource.empty()
                .set("condense", "{method: hgc-rc, ratio: 0.3, budget: " + budget + "}")
                .resolve(EvolvingGraph.schema(4));
        List<Event> events = new ArrayList<>();
        new EvolvingGraph(0, 4, events::add).grow(200);
        EventBatch batch = new EventBatch(config.schema(), 1);
        events.forEach(batch::add);
        Condenser condenser = new Condenser(config);
        condenser.apply(batch.take().get(0));
        Snapshot snapshot = condenser.condense(0, Progress.NONE);

        Promises.check(new NaiveGraph(config.schema(), events), config.condense(), snapshot, condenser.members());
        assertThat(snapshot.rows(TOPIC)).hasSize(topicRows);
        assertThat(config.condense().method().settings()).containsEntry("budget", budget);
    }
}
