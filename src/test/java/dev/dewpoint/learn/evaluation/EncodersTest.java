package dev.dewpoint.learn.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.config.Terms;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncodersTest {
    @Test
    void aFileMayMoveButNotChangeItsWeights(@TempDir Path folder) throws IOException {
        Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(4));
        EventBatch batch = new EventBatch(config.schema(), 1);
        new EvolvingGraph(0, 4, batch::add).grow(100);
        GraphBuilder builder = new GraphBuilder(config);
        builder.apply(batch.take().get(0));
        WholeGraph graph = builder.build().graph();
        Trainer trainer = new Trainer(new SeHgnn.Shape(8, 1, true), 1, 1);
        Path file = folder.resolve("encoder");
        TrainedEncoder.train(graph, trainer, 0).save(file);
        Terms stored = Terms.of(loaded(file));

        assertThat(Terms.of(stored.continuedBy(loaded(Files.copy(file, folder.resolve("moved"))))))
                .isEqualTo(stored);
        TrainedEncoder.train(graph, trainer, 1).save(file);
        assertThatThrownBy(() -> stored.continuedBy(loaded(file))).hasMessageStartingWith("condense.encoder:");
    }

    private static Config loaded(Path file) throws IOException {
        return Encoders.loaded(ConfigSource.empty()
                .set("condense.method", "hgc-rc")
                .set("condense.encoder", file.toString())
                .resolve(EvolvingGraph.schema(4)));
    }
}
