package dev.dewpoint.job;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.epoch.Condenser;
import dev.dewpoint.input.DanglingEdges;
import dev.dewpoint.input.Feedback;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.LoadedGraph;
import dev.dewpoint.learn.evaluation.Encoders;
import dev.dewpoint.learn.evaluation.MetapathStatistics;
import dev.dewpoint.learn.evaluation.TrainedEncoder;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes one snapshot from files.
 *
 * @param trainer asked only where an encoder is to be trained
 * @param encoderFile where to keep that encoder
 * @param withMetapaths whether to add the {@link MetapathStatistics}, for an input that carries its schema
 */
public record Condensation(
        Supplier<Trainer> trainer, @Nullable Path encoderFile, boolean withMetapaths, Feedback feedback) {
    /** {@code extras} adds further tensors to the snapshot's file. */
    public record Outcome(Snapshot snapshot, Supplier<Members> members, Consumer<TensorWriter> extras) {}

    public Outcome of(Input input, ConfigSource source) throws IOException {
        return input.carriesSchema() ? ofGraph(LoadedGraph.read(input, source, feedback)) : ofEvents(input, source);
    }

    private Outcome ofGraph(LoadedGraph loaded) throws IOException {
        Timings.ended("read");
        Condenser condenser = new Condenser(withEncoder(loaded.config(), loaded.graph()));
        condenser.load(loaded.graph());
        Snapshot snapshot = condenser.condense(0, feedback.progress());
        return new Outcome(snapshot, () -> condenser.members(), tensors -> {
            if (withMetapaths) {
                MetapathStatistics.addTo(tensors, loaded.graph(), snapshot, condenser.members());
            }
        });
    }

    private Outcome ofEvents(Input input, ConfigSource source) throws IOException {
        Config config = source.resolve();
        WholeGraph graph = null;
        if (Encoders.isToBeTrained(config.condense().method())) {
            if (!input.isRepeatable()) {
                throw new ConfigRefusal("condense.encoder: training one reads INPUT twice, so it must be a file");
            }
            graph = LoadedGraph.read(input, source, feedback).graph();
        }
        Feedback untold = graph == null ? feedback : feedback.progressOnly();
        Condenser condenser = new Condenser(withEncoder(config, graph));
        long skipped = input.readBatches(config, condenser::apply, untold);
        Timings.ended("read");
        Snapshot snapshot = condenser.condense(skipped, feedback.progress());
        DanglingEdges.report(condenser.hiddenEdges(), input, config, untold);
        return new Outcome(snapshot, () -> condenser.members(), tensors -> {});
    }

    private Config withEncoder(Config config, @Nullable WholeGraph graph) throws IOException {
        if (graph == null || !Encoders.isToBeTrained(config.condense().method())) {
            if (encoderFile != null) {
                throw new ConfigRefusal("--save-encoder: needs --method hgc-rc --set condense.encoder=trained");
            }
            return Encoders.loaded(config);
        }
        feedback.progress().report("Training the encoder", 0, 1);
        TrainedEncoder encoder =
                TrainedEncoder.train(graph, trainer.get(), config.condense().seed());
        if (encoderFile != null) {
            encoder.save(encoderFile);
        }
        return config.withMethod(Encoders.using(config.condense().method(), encoder));
    }
}
