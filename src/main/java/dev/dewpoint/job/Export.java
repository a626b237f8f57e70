package dev.dewpoint.job;

import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.input.DanglingEdges;
import dev.dewpoint.input.Feedback;
import dev.dewpoint.input.LoadedGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.LiveGraph;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.snapshot.WholeGraphFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a graph file of the whole graph. */
public final class Export {
    private Export() {}

    /** The header of a snapshot file, at whose offsets an export can stop. */
    public static Header stopOf(Path snapshotFile) throws IOException {
        Header header = SnapshotFile.readHeader(snapshotFile);
        if (header.offsets().next().isEmpty()) {
            throw new Refusal(snapshotFile + ": names no offsets, as it is not from a service");
        }
        return header;
    }

    /** The graph as of a snapshot, or else as of now. */
    public static LoadedGraph readTopics(
            Cluster cluster, @Nullable Header at, boolean acceptMissing, Feedback feedback) {
        // First, as its guard takes the ends that it finds for the present.
        LiveGraph live = new LiveGraph(cluster, acceptMissing);
        Offsets until = at == null ? cluster.ends(cluster.inputTopics()) : at.offsets();
        if (until.next().isEmpty()) {
            throw new Refusal("the topic " + cluster.topics().events() + " does not exist");
        }
        NamedGraph graph = at == null ? live.upTo(until, feedback.progress()) : live.asOf(at, feedback.progress());
        DanglingEdges.report(live.hiddenEdges(), cluster.config().schema(), false, feedback.notes());
        return new LoadedGraph(cluster.config(), graph, live.reading());
    }

    public static void write(LoadedGraph loaded, Path file, @Nullable Path idsFile) throws IOException {
        NamedGraph named = loaded.named().get();
        if (idsFile != null) {
            List<String> types = named.graph().schema().typeNames();
            OutputFile.write(idsFile, channel -> WholeGraphFile.writeIds(types, named.ids(), channel));
        }
        OutputFile.write(
                file, new WholeGraphFile(loaded.config(), new LoadedContents(named), loaded.reading())::writeTo);
    }
}
