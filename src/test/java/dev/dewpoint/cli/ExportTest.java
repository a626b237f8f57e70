package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.RandomHistory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** From the service's topics to a model that scores the whole graph. */
class ExportTest extends OnABroker {
    @Test
    void theGraphIsTheJoinOfTheEventsUpToTheEndOrToASnapshot() throws Exception {
        RandomHistory history = new RandomHistory(4, 2, 60, 0.2);
        List<Event> events = history.growth();
        Schema schema = history.config().schema();
        Path out = folder.resolve("whole.safetensors");
        Path ids = folder.resolve("ids.csv");
        try (Deployment deployment = deploy(history.config())) {
            Cluster cluster = deployment.cluster();
            send(cluster, events.subList(0, 500));
            checkSnapshot(cluster, events.subList(0, 500));
            send(cluster, events.subList(500, events.size()));

            command("export", cluster, "--out", out, "--ids", ids, "--at", folder.resolve("out.safetensors"))
                    .succeeds();
            Exports.check(new NaiveGraph(schema, events.subList(0, 500)), out);
            command("export", cluster, "--out", out).succeeds();
            Exports.check(new NaiveGraph(schema, events), out);
            command("export", cluster, Run.writeEvents(schema, events, folder.resolve("all.jsonl")), "--out", out)
                    .succeeds();
            Exports.check(new NaiveGraph(schema, events), out);
            assertThat(ids).content().startsWith("type,id,row\n");
        }
    }

    @Test
    void theConfigOfTheDemoIsCurrent() {
        assertThat(ConfigSource.ofFile(Path.of("topology/demo.yaml")).resolve().schema())
                .isEqualTo(EvolvingGraph.schema(32));
    }
}
