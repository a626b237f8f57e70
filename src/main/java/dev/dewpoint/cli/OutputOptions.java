package dev.dewpoint.cli;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a snapshot goes. */
final class OutputOptions {
    @Option(names = "--out", required = true, paramLabel = "FILE", description = "The snapshot, as a graph file.")
    private Path out;

    @Option(names = "--members", paramLabel = "FILE", description = "Also writes the row of each node, as CSV.")
    private @Nullable Path members;

    /** Refuses an output that cannot be written, or would replace an input, before any long work. */
    void check(List<Path> inputs, @Nullable Path further) throws IOException {
        checkAll(Stream.of(out, members, further).filter(Objects::nonNull).toList(), inputs);
    }

    static void checkAll(List<Path> outputs, List<Path> inputs) throws IOException {
        List<Path> taken = new ArrayList<>(inputs);
        for (Path file : outputs) {
            new OutputFile(file).close();
            for (Path other : taken) {
                boolean same = (Files.exists(file) && Files.exists(other))
                        ? Files.isSameFile(file, other)
                        : file.toAbsolutePath()
                                .normalize()
                                .equals(other.toAbsolutePath().normalize());
                if (same) {
                    throw new ConfigRefusal(file + ": is named twice, and writing it would destroy the other use");
                }
            }
            taken.add(file);
        }
    }

    void write(Snapshot snapshot, Supplier<Members> membership, Consumer<TensorWriter> extras) throws IOException {
        try (OutputFile graphFile = new OutputFile(out);
                OutputFile membersFile = members == null ? null : new OutputFile(members)) {
            if (membersFile != null) {
                membership.get().writeCsv(snapshot, membersFile.channel());
            }
            SnapshotFile.write(snapshot, extras, graphFile.channel());
            if (membersFile != null) {
                membersFile.commit();
            }
            graphFile.commit();
        }
    }
}
