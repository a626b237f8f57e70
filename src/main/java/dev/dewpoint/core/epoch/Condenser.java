package dev.dewpoint.core.epoch;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.HiddenEdges;
import dev.dewpoint.core.state.Room;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Reading;
import dev.dewpoint.snapshot.Snapshot;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes one snapshot of a graph from files: one round of the service's own steps, on one shard and with no store. */
public final class Condenser {
    private final Config config;
    private final Intake intake;
    private final Steps steps;

    public Condenser(Config config) {
        this.config = config;
        GraphStore graph = new GraphStore(config.schema(), Peers.ALONE, new Space(Room.temporary()));
        intake = new Intake(graph, config, rejection -> {
            throw new Refusal(rejection.reason());
        });
        steps = new Steps(config, graph, intake.mirrors());
    }

    /** Takes one batch of {@link EventBatch}. */
    public void apply(byte[] batch) {
        intake.apply(batch);
    }

    /** Takes a whole graph instead of events. Its features are read in place. */
    public void load(WholeGraph whole) {
        intake.graph().load(whole);
    }

    public Snapshot condense(long rejected, Progress progress) {
        GraphChange change = intake.finish();
        Survey survey = Survey.take(intake.graph(), change, intake.mirrors());
        Timings.ended("settle");
        Snapshot snapshot = snapshot(steps.follow(change, survey, progress), rejected);
        progress.report(Steps.TASK, Steps.COUNT, Steps.COUNT);
        return snapshot;
    }

    /** The same, with the rows that {@code chooser} gives per type and node. It may ask for nodes' embeddings. */
    public Snapshot summarise(Function<BiFunction<Integer, int[], float[][]>, List<int[]>> chooser) {
        return snapshot(steps.impose(intake.finish(), chooser), 0);
    }

    /** Of the snapshot that was made. */
    public Members members() {
        return new Members(steps.summariser().members(null));
    }

    public List<HiddenEdges> hiddenEdges() {
        return HiddenEdges.of(intake.graph());
    }

    private Snapshot snapshot(Round round, long rejected) {
        steps.summariser().summarise(round.changes());
        Snapshot snapshot = steps.summariser().published();
        snapshot.setHeader(
                round.header(config, "", 1, new Reading(Offsets.NONE, rejected, intake.watermarks(), List.of())));
        return snapshot;
    }
}
