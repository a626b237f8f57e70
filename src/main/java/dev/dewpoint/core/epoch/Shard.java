package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.sample.Edition;
import dev.dewpoint.core.sample.GraphView;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.core.store.Store;
import dev.dewpoint.snapshot.Figure;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one shard of the service holds in memory, from the checkpoint that it was loaded from onwards. */
final class Shard implements AutoCloseable {
    /** A graph is copied into less room once it has shrunk to this share, unless it never took much. */
    private static final double SHRUNK_SHARE = 0.25;

    private static final long SMALL_WEIGHT = 2_000;

    /** Readers are let in after this many records, or after far fewer while there are any. */
    private static final int RECORDS_PER_SLICE = 1 << 22;

    private static final int RECORDS_PER_SLICE_WHILE_READ = 1 << 18;

    private final Setup setup;
    private final Link link;
    private final Config config;
    private final Inputs inputs;
    private final Intake intake;
    private Steps steps;
    private boolean beingRead;
    private @Nullable Checkpoints checkpoints;

    Shard(Setup setup, Link link) {
        this.setup = setup;
        this.link = link;
        config = setup.config();
        inputs = new Inputs(link);
        intake = new Intake(
                new GraphStore(config.schema(), link, new Space(setup.room())),
                config,
                rejection -> link.request(0, ports -> RejectionReport.publishOnce(rejection, ports)));
        steps = new Steps(config, intake.graph(), intake.mirrors());
    }

    /** Fills it as of {@code epoch}. */
    void load(Store store, long epoch) {
        checkpoints = new Checkpoints(store, durables(), steps.durables(), config.revision(), epoch);
        intake.graph().restored(checkpoints.isRederived());
        intake.restored();
        steps.restored();
    }

    Inputs inputs() {
        return inputs;
    }

    Intake intake() {
        return intake;
    }

    Steps steps() {
        return steps;
    }

    Checkpoints checkpoints() {
        return requireNonNull(checkpoints);
    }

    /** Takes the input as far as the cut, for this epoch. All shards must call it. */
    Round round(Cut cut, long epoch) {
        GraphChange change = null;
        for (long left = cut.records(); ; ) {
            long slice = Math.min(left, beingRead ? RECORDS_PER_SLICE_WHILE_READ : RECORDS_PER_SLICE);
            link.gate().close();
            long taken = inputs.merger().apply(new Cut(cut.available(), cut.unfinished(), slice), intake);
            GraphChange latest = intake.finish();
            Timings.ended("apply");
            change = change == null ? latest : change.plus(latest);
            Survey survey = reopen(change, latest, epoch);
            left -= taken;
            if (taken < slice || left <= 0) {
                return steps.follow(change, survey, Progress.NONE);
            }
        }
    }

    /** Whether most of the room that the shards have made stands empty. */
    static boolean hasShrunk(Survey survey) {
        return survey.peakWeight() > SMALL_WEIGHT && survey.weight() < SHRUNK_SHARE * survey.peakWeight();
    }

    /** Goes on with the same graph in less room, and clusters it anew. All shards must call it. */
    Round compact(long epoch) {
        link.gate().close();
        intake.compact();
        steps = new Steps(config, intake.graph(), intake.mirrors());
        checkpoints().follow(durables());
        checkpoints().follow(steps.durables());
        GraphChange change = intake.finish();
        return steps.follow(change, reopen(change, change, epoch), Progress.NONE);
    }

    /** The ids of nodes that are gone are needed until their members have been published, so they are let go here. */
    void checkpoint(long epoch) {
        if (intake.graph().hasUnused()) {
            link.gate().hold(() -> intake.releaseUnused(steps::forget));
        }
        checkpoints().write(epoch);
    }

    /** To be called once every shard has the latest checkpoint. */
    void dropObsolete() {
        checkpoints().dropPrevious();
        inputs.dropApplied();
    }

    @Override
    public void close() {
        link.gate().close();
        link.gate().open(null);
        intake.close();
    }

    /** The steps that follow change nothing that a reader sees. */
    private Survey reopen(GraphChange change, GraphChange latest, long epoch) {
        Survey survey = Survey.take(
                intake.graph(), change, latest, intake.mirrors(), link.gate().isInUse());
        beingRead = survey.read();
        Edition edition = new Edition(
                link.generation(),
                link.exchanges(),
                setup.epochsBefore() + epoch,
                inputs.merger().offsets().max(setup.inputAtStart().zeroed()),
                intake.watermarks());
        link.gate()
                .open(new GraphView(
                        intake.graph(), edition, inputs.countsOfFormat1().sum(Figure.EVENTS) == 0));
        Timings.ended("settle");
        return survey;
    }

    private Map<String, Durable> durables() {
        Map<String, Durable> durables = new LinkedHashMap<>();
        inputs.addDurables(durables);
        intake.graph().addDurables(durables);
        intake.addDurables(durables);
        return durables;
    }
}
