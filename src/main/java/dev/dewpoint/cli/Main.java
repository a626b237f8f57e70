package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.DiskWatch;
import dev.dewpoint.base.io.HeapWatch;
import dev.dewpoint.base.io.MemoryLimits;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.base.math.VectorModule;
import dev.dewpoint.service.NativeCode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line. Results go to standard output, and all else to standard error. */
@Command(
        name = "dewpoint",
        description = "Keeps a tiny training graph fresh for a large, changing, heterogeneous one.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        sortOptions = false,
        versionProvider = Main.VersionProvider.class)
public final class Main {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    private Main() {}

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"dewpoint " + Version.CURRENT};
        }
    }

    public static void main(String[] args) {
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        // Any thread may be the one that runs out, and no clean stop is possible then. Nothing committed is lost.
        String outgrown = "dewpoint: " + MemoryLimits.outgrown("the graph").getMessage()
                + (args.length > 0 && args[0].equals("run") ? ", or spread the shards over more instances" : "");
        Runnable giveUp = () -> {
            err.println(outgrown);
            Runtime.getRuntime().halt(FAILED);
        };
        prepare(err);
        if (args.length > 0 && Set.of("run", "demo", "broker").contains(args[0])) {
            HeapWatch.start(giveUp);
        }
        System.exit(execute(args, new PrintWriter(new StandardOutput(), true, UTF_8), err));
    }

    /** Sets up what the whole process shares. */
    static void prepare(PrintWriter err) {
        DiskWatch.start(fault -> {
            err.println("dewpoint: " + fault.getMessage());
            System.exit(FAILED);
        });
        VectorModule.load();
        NativeCode.chooseFolder();
    }

    /** Describing a command takes time, so only the {@code wanted} one is described, if there is such a one. */
    static CommandLine commandLine(String wanted) {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("demo", DemoCommand::new);
        commands.put("init", InitCommand::new);
        commands.put("run", RunCommand::new);
        commands.put("broker", BrokerCommand::new);
        commands.put("send", SendCommand::new);
        commands.put("snapshot", SnapshotCommand::new);
        commands.put("status", StatusCommand::new);
        commands.put("reset", ResetCommand::new);
        commands.put("export", ExportCommand::new);
        commands.put("condense", CondenseCommand::new);
        commands.put("evaluate", EvaluateCommand::new);
        commands.put("completion", CompletionCommand::new);
        if (commands.containsKey(wanted)) {
            commands.keySet().retainAll(Set.of(wanted));
        }
        CommandLine line = new CommandLine(new Main());
        commands.forEach((name, command) -> line.addSubcommand(name, command.get()));
        return line;
    }

    static int execute(String[] args, PrintWriter out, PrintWriter err) {
        CommandLine line = commandLine(args.length > 0 ? args[0] : "");
        line.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
        line.setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err));
        try {
            return line.execute(args);
        } catch (Error e) {
            return report(e, err);
        }
    }

    private static int report(Throwable failure, PrintWriter err) {
        DiskWatch.hear(List.of(failure));
        String plain = null;
        Refusal fault = DiskWatch.faultBehind(failure);
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal) {
                err.println("dewpoint: " + cause.getMessage());
                return cause instanceof ConfigRefusal ? BAD_USAGE : FAILED;
            }
            plain = fault != null ? fault.getMessage() : explain(cause);
        }
        if (plain == null) {
            failure.printStackTrace(err);
        } else {
            err.println("dewpoint: " + plain);
        }
        return FAILED;
    }

    /** Null for a fault of our own, whose trace is worth having. */
    private static @Nullable String explain(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            return MemoryLimits.outgrown("the graph").getMessage();
        }
        if (cause instanceof UnsatisfiedLinkError) {
            String reason =
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
            return TempFolders.unfitForCode(TempFolders.SYSTEM, "native code (" + reason + ")")
                    .getMessage();
        }
        if (cause instanceof FileSystemException fault && fault.getReason() == null) {
            return fault.getFile()
                    + (cause instanceof NoSuchFileException
                            ? ": no such file or folder"
                            : ": is in the way, and is not a folder");
        }
        return cause instanceof IOException || cause instanceof KafkaException ? cause.getMessage() : null;
    }
}
