package dev.dewpoint.cli;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.Input;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The INPUT and config of a command that works on files alone. */
final class InputOptions {
    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    private CommandLine.Model.CommandSpec command;

    @Parameters(paramLabel = "INPUT", description = BaseCommand.INPUT)
    private String name;

    @Option(
            names = "--config",
            paramLabel = "CONFIG",
            description = BaseCommand.CONFIG + " Events and tables need one.")
    private @Nullable Path configFile;

    /** A graph, and a config with its schema. */
    record Loaded(WholeGraph graph, Config config) {}

    /** The files that no output may replace. */
    List<Path> files() {
        return configFile == null ? List.of(Path.of(name)) : List.of(Path.of(name), configFile);
    }

    ConfigSource source(ConfigOptions overrides) {
        return overrides.over(configFile);
    }

    /** For a command whose INPUT is the service's topics, so that the parameter is its config. */
    Path asConfig() {
        return Path.of(name);
    }

    Input open() throws IOException {
        return new Input(name);
    }

    Config configForEvents(ConfigSource source) {
        if (configFile == null && !source.hasSchema()) {
            throw new ConfigRefusal(
                    name
                            + ": events and tables carry no schema; name a config with --config, which dewpoint init can write");
        }
        return source.resolve();
    }

    Loaded load(Input input, ConfigSource source, Consumer<Refusal> badLines, Progress progress) throws IOException {
        if (input.carriesSchema()) {
            WholeGraph graph =
                    input.readGraph(carried -> source.resolve(carried).schema(), progress);
            return new Loaded(graph, source.resolve(graph.schema()));
        }
        Config config = configForEvents(source);
        GraphBuilder builder = new GraphBuilder(config);
        input.readBatches(config, builder::apply, badLines, progress);
        WholeGraph graph = builder.build().graph();
        DanglingEdges.report(
                builder.hiddenEdges(),
                config.schema(),
                input.isTable(!config.tables().isEmpty()),
                command.commandLine().getErr());
        return new Loaded(graph, config.withSchema(graph.schema()));
    }
}
