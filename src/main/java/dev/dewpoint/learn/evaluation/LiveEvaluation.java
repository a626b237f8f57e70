package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.learn.model.Measure;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.learn.model.Score;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Retrains on the service's newest snapshot and its samples again and again, and validates on samples. */
public final class LiveEvaluation implements AutoCloseable {
    public static final int USUAL_FANOUT = 12;

    private static final int VALIDATION_SEEDS = 2048;
    private static final int TRAINING_SEEDS = 4096;

    private final ServiceClient service;
    private final LiveSamples samples;
    private final SnapshotReader reader;
    private final Retrainer retrainer;
    private volatile @Nullable Round latest;

    public record Round(long epoch, Retrainer.Scores scores) {}

    /** The scores go to {@code metrics}, and to the service's page. */
    public LiveEvaluation(
            Cluster cluster, ServiceClient service, int fanout, Retrainer retrainer, MeterRegistry metrics) {
        this.service = service;
        this.retrainer = retrainer;
        samples = new LiveSamples(service, fanout);
        reader = new SnapshotReader(cluster);
        gauges(metrics, "", "a model trained on the snapshot alone", Retrainer.Scores::snapshotAlone);
        gauges(metrics, "samples.", "a model that went on with samples", Retrainer.Scores::withSamples);
        gauges(metrics, "constant.", "the constant answer", Retrainer.Scores::constant);
        gauge(metrics, "epoch", "The snapshot that both were trained on", round -> (double) round.epoch());
    }

    /** Null where no snapshot with training and validation nodes has come within a moment, or the client is stopped. */
    public @Nullable Round next() {
        Snapshot snapshot = reader.next(Duration.ofMillis(200));
        if (snapshot == null
                || snapshot.rows(snapshot.schema().target()).stream().noneMatch(Row::trains)) {
            return null;
        }
        try {
            return score(snapshot);
        } catch (CancellationException e) {
            return null;
        }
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

    private @Nullable Round score(Snapshot snapshot) {
        Header header = snapshot.header();
        // Always the same draw, so that the scores of a graph that hardly changes do not jump about.
        List<MiniBatch> validation = samples.draw(header, Split.VAL, VALIDATION_SEEDS, 0);
        List<MiniBatch> training =
                validation.isEmpty() ? List.of() : samples.draw(header, Split.TRAIN, TRAINING_SEEDS, header.epoch());
        if (training.isEmpty()) {
            return null;
        }
        Retrainer.Scores scores = retrainer.score(snapshot, training, validation);
        service.post(
                "/scores",
                Map.of(
                        "measure", scores.constant().leading().capitalised(),
                        "snapshot", scores.snapshotAlone().lead(),
                        "samples", scores.withSamples().lead(),
                        "constant", scores.constant().lead()));
        latest = new Round(header.epoch(), scores);
        return latest;
    }

    private void gauges(MeterRegistry metrics, String prefix, String model, Function<Retrainer.Scores, Score> score) {
        for (Measure measure : Measure.values()) {
            gauge(
                    metrics,
                    prefix + measure.key().replace('_', '.'),
                    measure.capitalised() + " of " + model + ", from 0 to 100",
                    round -> score.apply(round.scores()).get(measure));
        }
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
