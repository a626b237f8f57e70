package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.DiskFault;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Encoding;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.epoch.Condenser;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to make a snapshot file of a whole graph, for {@link Evaluation} to train on. */
public record Contender(
        String title, Method method, @Nullable Baseline baseline) {
    /** Keeps every edge, with the weight 1, and embeds without labels. */
    private static final Method PLAIN = new Method.HgcRc(Metapaths.HOPS, false, 1, 0, false, false, Encoding.NONE);

    public static Contender of(Method method) {
        return new Contender(method.name(), method, null);
    }

    public static List<Contender> baselines() {
        return Arrays.stream(Baseline.values())
                .map(baseline -> new Contender(baseline.title, PLAIN, baseline))
                .toList();
    }

    /** {@code method}, the paper's if that is another, and the paper's two ablations. */
    public static List<Contender> withAblations(Method method) {
        Method.HgcRc paper = method.asInPaper();
        return Stream.of(
                        of(method),
                        of(paper),
                        new Contender("hgc-rc w/o semantic embedding", paper.withoutSemantics(), null),
                        new Contender("hgc-rc w/o class partition", paper.withMixedClasses(), null))
                .distinct()
                .toList();
    }

    public void write(WholeGraph graph, Config config, double ratio, long seed, boolean withMetapaths, Path file)
            throws IOException {
        Config.Condense settings =
                new Config.Condense(ratio, method, seed, config.condense().maxNodes());
        Condenser condenser = new Condenser(config.withCondense(settings));
        condenser.load(graph);
        Baseline chosen = baseline;
        Snapshot snapshot = chosen == null
                ? condenser.condense(0, Progress.NONE)
                : condenser.summarise(embeddings -> chosen.rows(graph, ratio, seed, embeddings));
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            SnapshotFile.write(
                    snapshot,
                    tensors -> {
                        if (withMetapaths) {
                            MetapathStatistics.addTo(tensors, graph, snapshot, condenser.members());
                        }
                    },
                    channel);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNullElse(DiskFault.behind(e, file), e);
        }
    }
}
