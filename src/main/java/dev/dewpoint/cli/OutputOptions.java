package dev.dewpoint.cli;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Path;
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

    /** To be called before any long work. */
    void check(List<Path> inputs, @Nullable Path further) throws IOException {
        OutputFile.checkAll(
                Stream.of(out, members, further).filter(Objects::nonNull).toList(), inputs);
    }

    void write(Snapshot snapshot, Supplier<Members> membership, Consumer<TensorWriter> extras) throws IOException {
        SnapshotFile.save(snapshot, extras, out, membership, members);
    }
}
