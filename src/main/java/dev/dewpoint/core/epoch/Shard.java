package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.core.store.Store;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one shard of the service holds in memory, from the checkpoint that it was loaded from onwards. */
final class Shard implements AutoCloseable {
    /** A graph is copied into less room once it has shrunk to this share, unless it never took much. */
    private static final double SHRUNK_SHARE = 0.25;

    private static final long SMALL_WEIGHT = 2_000;

    private final Config config;
    private final Inputs inputs;
    private final Intake intake;
    private Steps steps;
    private @Nullable Checkpoints checkpoints;

    Shard(Setup setup, Link link) {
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

    /** Takes the input as far as the cut. All shards must call it. */
    Round round(Cut cut) {
        inputs.merger().apply(cut, intake);
        GraphChange change = intake.finish();
        Timings.ended("apply");
        return steps.follow(change, Progress.NONE);
    }

    /** Whether most of the room that the shards have made stands empty. */
    static boolean hasShrunk(Survey survey) {
        return survey.peakWeight() > SMALL_WEIGHT && survey.weight() < SHRUNK_SHARE * survey.peakWeight();
    }

    /** Goes on with the same graph in less room, and clusters it anew. All shards must call it. */
    Round compact() {
        intake.compact();
        steps = new Steps(config, intake.graph(), intake.mirrors());
        checkpoints().follow(durables());
        checkpoints().follow(steps.durables());
        return steps.follow(intake.finish(), Progress.NONE);
    }

    /** The ids of nodes that are gone are needed until their members have been published, so they are let go here. */
    void checkpoint(long epoch) {
        intake.releaseUnused(steps::forget);
        checkpoints().write(epoch);
    }

    /** To be called once every shard has the latest checkpoint. */
    void dropObsolete() {
        checkpoints().dropPrevious();
        inputs.dropApplied();
    }

    @Override
    public void close() {
        intake.close();
    }

    private Map<String, Durable> durables() {
        Map<String, Durable> durables = new LinkedHashMap<>();
        inputs.addDurables(durables);
        intake.graph().addDurables(durables);
        intake.addDurables(durables);
        return durables;
    }
}
