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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrainedEncoderTest {
    private final Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(4));
    private final Schema schema = config.schema();

    @ParameterizedTest(name = "centred {0}")
    @ValueSource(booleans = {false, true})
    void aSavedEncoderServesASchemaWithItsRelationsInAnotherOrder(boolean centred, @TempDir Path folder)
            throws IOException {
        TrainedEncoder trained = train(centred);
        trained.save(folder.resolve("encoder"));

        List<Schema.Relation> relations = new ArrayList<>(schema.relations());
        Collections.reverse(relations);
        Schema reordered =
                new Schema(schema.types(), relations, schema.target(), schema.classes(), schema.multilabel());
        assertThat(channels(reordered).toArray()).isNotEqualTo(channels(schema).toArray());
        assertThat(TrainedEncoder.load(folder.resolve("encoder"), reordered).encode(channels(reordered)))
                .isEqualTo(trained.encode(channels(schema)));
    }

    @Test
    void aFileThatSaysNothingOfCentringHasAPlainModel(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("encoder");
        TrainedEncoder trained = train(false);
        trained.save(file);
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        String key = "\\\"centred\\\":false,";
        assertThat(bytes.contains(key)).isTrue();
        Files.writeString(file, bytes.replace(key, " ".repeat(key.length())), StandardCharsets.ISO_8859_1);

        assertThat(TrainedEncoder.load(file, schema).encode(channels(schema)))
                .isEqualTo(trained.encode(channels(schema)));
    }

    private TrainedEncoder train(boolean centred) {
        EventBatch batch = new EventBatch(schema, 1);
        new EvolvingGraph(0, 4, batch::add).grow(200);
        GraphBuilder builder = new GraphBuilder(config);
        builder.apply(batch.take().get(0));
        return TrainedEncoder.train(
                builder.build().graph(), new Trainer(new SeHgnn.Shape(8, 1, true, centred), 2, 2), 0);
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
