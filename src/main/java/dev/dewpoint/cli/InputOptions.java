package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The INPUT and config of a command that works on files alone. */
final class InputOptions {
    @Parameters(paramLabel = "INPUT", description = BaseCommand.INPUT)
    private String name;

    @Option(
            names = "--config",
            paramLabel = "CONFIG",
            description = BaseCommand.CONFIG + " Events and tables need one.")
    private @Nullable Path configFile;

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

    void requireSchema(Input input, ConfigSource source) {
        if (!input.carriesSchema() && configFile == null && !source.hasSchema()) {
            throw new ConfigRefusal(
                    name
                            + ": events and tables carry no schema; name a config with --config, which dewpoint init can write");
        }
    }
}
