package dev.dewpoint.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command has: its streams, and the options that override the config. */
abstract class BaseCommand implements Callable<Integer> {
    static final String INPUT =
            "Events as JSON Lines (- is standard input), a table or a folder of them, a graph file, or a folder or zip of HGB, OGB or DGL.";
    static final String CONFIG = "The config, in YAML.";

    @Mixin
    ConfigOptions overrides = new ConfigOptions();

    @SuppressWarnings("UnusedVariable") // The launcher reads it, as the heap is sized before Java starts.
    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description =
                    "All that the process may use, such as 8g. Otherwise DEWPOINT_MEMORY, or most of the machine's.")
    private @Nullable String memory;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    abstract void run() throws IOException;

    @Override
    public final Integer call() throws IOException {
        run();
        return 0;
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }
}
