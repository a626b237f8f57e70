package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.EventGuesser;
import dev.dewpoint.input.Input;
import dev.dewpoint.input.tables.Draft;
import dev.dewpoint.input.tables.TableGuesser;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Guesses a config from a sample of events or tables, and says what it guessed.")
final class InitCommand extends BaseCommand {
    @Parameters(paramLabel = "INPUT", description = INPUT)
    private String inputName;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Where to write it; it must not exist. Otherwise standard output.")
    private @Nullable Path out;

    @Option(names = "--label", paramLabel = "COLUMN", description = "The column of a table that has the classes.")
    private @Nullable String label;

    @Override
    void run() throws IOException {
        if (out != null && Files.exists(out)) {
            throw new ConfigRefusal(out + ": exists already, and init replaces no file");
        }
        Input input = new Input(inputName);
        Draft draft;
        try (ProgressDisplay progress = new ProgressDisplay(err())) {
            draft = input.carriesSchema()
                    ? Draft.of(input.readGraph(carried -> carried, progress).schema())
                    : input.isTable(true)
                            ? TableGuesser.guess(input.path(), label)
                            : EventGuesser.guess(input, progress);
        }
        String yaml = draft.toYaml(
                String.valueOf(input.path().toAbsolutePath().normalize().getFileName())
                        .replaceFirst("\\..*", ""));
        ConfigSource.ofText("the guessed config", yaml).resolve();
        draft.guesses.forEach(guess -> err().println("Guessed: " + guess));
        if (out == null) {
            out().print(yaml);
            out().flush();
        } else {
            OutputFile.write(out, channel -> Channels.newOutputStream(channel).write(yaml.getBytes(UTF_8)));
        }
    }
}
