package dev.dewpoint.learn.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainedEncoderTest {
    @Test
    void aSavedEncoderServesASchemaWithItsRelationsInAnotherOrder(@TempDir Path folder) throws IOException {
        Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(4));
        Schema schema = config.schema();
        EventBatch batch = new EventBatch(schema, 1);
        new EvolvingGraph(0, 4, batch::add).grow(200);
        GraphBuilder builder = new GraphBuilder(config);
        builder.apply(batch.take().get(0));
        TrainedEncoder trained =
                TrainedEncoder.train(builder.build().graph(), new Trainer(new SeHgnn.Shape(8, 1, true), 2, 2), 0);
        trained.save(folder.resolve("encoder"));

        List<Schema.Relation> relations = new ArrayList<>(schema.relations());
        Collections.reverse(relations);
        Schema reordered =
                new Schema(schema.types(), relations, schema.target(), schema.classes(), schema.multilabel());
        assertThat(channels(reordered).toArray()).isNotEqualTo(channels(schema).toArray());
        assertThat(TrainedEncoder.load(folder.resolve("encoder"), reordered).encode(channels(reordered)))
                .isEqualTo(trained.encode(channels(schema)));
    }

    private static List<float[][]> channels(Schema schema) {
        return new MeanGraph(schema, List.of(), List.of())
                .channels(new int[0]).stream().map(TrainedEncoderTest::oneRow).toList();
    }

    /** Its values depend on the path alone. */
    private static float[][] oneRow(Metapaths.Channel channel) {
        Random random = new Random(channel.path().hashCode());
        float[] row = new float[channel.width()];
        for (int column = 0; column < row.length; column++) {
            row[column] = random.nextFloat();
        }
        return new float[][] {row};
    }
}
