package dev.dewpoint.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Prints the script that completes commands in bash and zsh. Use: source <(dewpoint completion)")
final class CompletionCommand implements Runnable {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine().getOut().println(picocli.AutoComplete.bash("dewpoint", Main.commandLine("")));
    }
}
