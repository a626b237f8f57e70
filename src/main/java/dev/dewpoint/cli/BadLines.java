package dev.dewpoint.cli;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.input.Feedback;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What to do with a line of events that is not valid. */
final class BadLines implements Consumer<Refusal> {
    private static final int SHOWN = 20;

    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    private CommandLine.Model.CommandSpec command;

    @Option(names = "--skip-bad-lines", description = "Reports a bad event or tuple and goes on, instead of failing.")
    private boolean skip;

    private long skipped;

    @Override
    public void accept(Refusal refusal) {
        if (!skip) {
            throw new Refusal(refusal.getMessage() + " (--skip-bad-lines would leave such lines out)");
        }
        if (++skipped <= SHOWN) {
            command.commandLine().getErr().println("Skipped " + refusal.getMessage());
        }
    }

    Feedback feedback(Progress progress) {
        return new Feedback(progress, this, command.commandLine().getErr()::println);
    }

    boolean skips() {
        return skip;
    }

    long skipped() {
        return skipped;
    }

    void summarise() {
        if (skipped > 0) {
            command.commandLine().getErr().printf(Locale.ROOT, "Bad lines skipped: %,d%n", skipped);
        }
    }
}
