package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.LiveGraph;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Snapshot;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Retrains on the service's newest snapshot again and again, and scores the whole graph as of the same offsets. */
public final class LiveEvaluation implements AutoCloseable {
    private final Cluster cluster;
    private final SnapshotReader reader;
    private final Retrainer retrainer;
    private LiveGraph graph;
    private volatile @Nullable Round latest;

    public record Round(long epoch, Retrainer.Scores scores) {}

    public LiveEvaluation(Cluster cluster, Retrainer retrainer, MeterRegistry metrics) {
        this.cluster = cluster;
        this.retrainer = retrainer;
        reader = new SnapshotReader(cluster);
        graph = new LiveGraph(cluster, false);
        gauge(
                metrics,
                "micro.f1",
                "Micro-F1 of the retrained model, from 0 to 100",
                round -> round.scores().retrained().micro());
        gauge(
                metrics,
                "macro.f1",
                "Macro-F1 of the retrained model, from 0 to 100",
                round -> round.scores().retrained().macro());
        gauge(metrics, "epoch", "The snapshot that it was trained on", round -> (double) round.epoch());
    }

    /** Null where no snapshot with training and validation nodes has come within a moment. */
    public @Nullable Round next() {
        Snapshot snapshot = reader.next(Duration.ofMillis(200));
        if (snapshot == null) {
            return null;
        }
        Offsets offsets = snapshot.header().offsets();
        // After a reset, snapshots start from the beginning of the input again.
        graph = offsets.covers(graph.reading().offsets()) ? graph : new LiveGraph(cluster, false);
        Retrainer.Scores scores = retrainer.score(
                snapshot, graph.asOf(snapshot.header(), Progress.NONE).graph());
        if (scores == null) {
            return null;
        }
        latest = new Round(snapshot.header().epoch(), scores);
        return latest;
    }

    /** Gives {@code scored} up to {@code rounds} rounds, until {@code stop} is done. */
    public void follow(long rounds, Future<?> stop, Consumer<Round> scored) {
        for (long done = 0; done < rounds && !stop.isDone(); ) {
            Round round = next();
            if (round != null) {
                done++;
                scored.accept(round);
            }
        }
    }

    @Override
    public void close() {
        reader.close();
        retrainer.close();
    }

    private void gauge(MeterRegistry metrics, String name, String meaning, ToDoubleFunction<Round> value) {
        Gauge.builder("dewpoint.validation." + name, () -> {
                    Round round = latest;
                    return round == null ? Double.NaN : value.applyAsDouble(round);
                })
                .description(meaning)
                .register(metrics);
    }
}
