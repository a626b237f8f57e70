package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import dev.dewpoint.job.Condensation;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "condense", description = "Makes one snapshot from files, with the service's own logic and no broker.")
final class CondenseCommand extends BaseCommand {
    @Mixin
    private InputOptions inputs = new InputOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private BadLines badLines = new BadLines();

    @Option(
            names = "--metapaths",
            description = "Adds each training row's exact metapath means and their spread. Needs a graph file or HGB.")
    private boolean metapaths;

    @Option(
            names = "--save-encoder",
            paramLabel = "FILE",
            description = "Keeps the encoder of condense.encoder=trained, for the service to load.")
    private @Nullable Path encoderFile;

    @Mixin
    private TrainingOptions model = new TrainingOptions();

    @Override
    void run() throws IOException {
        ConfigSource source = inputs.source(overrides);
        Input input = inputs.open();
        output.check(inputs.files(), encoderFile);
        if (metapaths && !input.carriesSchema()) {
            throw new ConfigRefusal("--metapaths: needs a graph file or an HGB data set as INPUT");
        }
        inputs.requireSchema(input, source);
        Condensation.Outcome outcome;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            Timings.ended("start");
            outcome = new Condensation(model::trainer, encoderFile, metapaths, badLines.feedback(progress))
                    .of(input, source);
            output.write(outcome.snapshot(), outcome.members(), outcome.extras());
            Timings.ended("write");
        }
        badLines.summarise();
        Listing.print(outcome.snapshot(), out());
    }
}
