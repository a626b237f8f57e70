package dev.dewpoint.core.epoch;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.embed.Embedder;
import dev.dewpoint.core.embed.Embedding;
import dev.dewpoint.core.embed.Shifts;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.intake.Presence;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.core.store.Store;
import dev.dewpoint.core.summary.EdgeCounts;
import dev.dewpoint.core.summary.EdgePublisher;
import dev.dewpoint.core.summary.MemberPublisher;
import dev.dewpoint.core.summary.Overview;
import dev.dewpoint.core.summary.RowPublisher;
import dev.dewpoint.snapshot.Addition;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Reading;
import dev.dewpoint.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One shard of the method: apply events, embed, cluster, summarise. The service runs one per partition, all in step,
 * and {@code condense} runs one alone.
 */
public final class Condenser {
    private static final String TASK = "Condensing";
    private static final int STEPS = 4;

    /** A graph is copied into less room once it has shrunk to this share, unless it never took much. */
    private static final double SHRUNK_SHARE = 0.25;

    private static final long SMALL_WEIGHT = 2_000;

    private final Config config;
    private final GraphStore graph;
    private final Intake intake;
    private final Mirrors mirrors;
    private final Embedder embedder;
    private final Clusterer clusterer;
    private final EdgeCounts counts;
    private final RowPublisher rowPublisher;
    private final EdgePublisher edgePublisher;
    private final MemberPublisher memberPublisher;
    private final Presence presence;
    private Figures work = new Figures();

    /** The rows that this shard summarises, as readers have them. */
    private final Snapshot published;

    /** For files, whose rows no ledger rejects. */
    public Condenser(Config config, Peers peers) {
        this(config, peers, rejection -> {
            throw new Refusal(rejection.reason());
        });
    }

    Condenser(Config config, Peers peers, Consumer<Intake.Rejection> rejections) {
        this(config, new GraphStore(config.schema(), peers), graph -> new Intake(graph, config, rejections));
    }

    private Condenser(Config config, GraphStore graph, Function<GraphStore, Intake> intakeOf) {
        this.config = config;
        this.graph = graph;
        intake = intakeOf.apply(graph);
        mirrors = new Mirrors(graph);
        embedder = new Embedder(graph, mirrors, config.condense());
        clusterer = new Clusterer(graph, mirrors, embedder, config.condense());
        counts = new EdgeCounts(graph, clusterer);
        rowPublisher = new RowPublisher(graph, clusterer, config.classOrder());
        presence = new Presence(graph, mirrors);
        edgePublisher = new EdgePublisher(graph, clusterer, counts, config.condense());
        published = new Snapshot(config.schema());
        memberPublisher = new MemberPublisher(graph, clusterer);
    }

    /** Takes one batch of {@link EventBatch}. */
    public void apply(byte[] batch) {
        intake.apply(batch);
    }

    void apply(Merger merger, Cut cut) {
        merger.apply(cut, intake);
    }

    /** About how many nodes, edges and labels this shard holds. */
    long weight() {
        return graph.weight();
    }

    /** Whether most of the room that the shards have made stands empty. All shards must call it. */
    boolean hasShrunk() {
        long[] weights = Mail.sum(graph.peers(), graph.weight(), graph.peakWeight());
        return weights[1] > SMALL_WEIGHT && weights[0] < SHRUNK_SHARE * weights[1];
    }

    /** One that goes on with the same graph in less room, and clusters it anew. All shards must call it. */
    Condenser compacted(Checkpoints checkpoints) {
        Condenser copy = new Condenser(config, intake.compact(), unused -> intake);
        checkpoints.follow(copy.primaryTables());
        checkpoints.follow(copy.derivedTables());
        return copy;
    }

    public List<Presence.Dangling> dangling() {
        return presence.dangling();
    }

    /** Takes a whole graph instead of events. */
    public void load(WholeGraph whole) {
        graph.load(whole);
    }

    /** Condenses what was applied or loaded into one snapshot, where there are no peers. */
    public Snapshot condenseAlone(long rejected, Progress progress) {
        round(progress);
        Snapshot snapshot = snapshot(rejected);
        progress.report(TASK, STEPS, STEPS);
        return snapshot;
    }

    /** The same, with the rows that {@code chooser} gives per type and node. It may ask for nodes' embeddings. */
    public Snapshot summariseAlone(Function<BiFunction<Integer, int[], float[][]>, List<int[]>> chooser) {
        embedder.refresh();
        clusterer.impose(chooser.apply((type, slots) -> {
            float[][] points = new float[slots.length][Sketch.WIDTH];
            Embedding.unpack(embedder.embeddings(type).words(), slots, 0, slots.length, points);
            return points;
        }));
        counts.update();
        return snapshot(0);
    }

    /** Fills this and the caller's own {@code extra} tables as of {@code epoch}. */
    Checkpoints restore(Store store, long epoch, Map<String, Durable> extra) {
        Map<String, Durable> tables = new LinkedHashMap<>(extra);
        tables.putAll(primaryTables());
        Checkpoints checkpoints = new Checkpoints(store, tables, derivedTables(), config.revision(), epoch);
        graph.restored(checkpoints.isRederived());
        intake.restored();
        clusterer.restored();
        return checkpoints;
    }

    private Map<String, Durable> primaryTables() {
        Map<String, Durable> tables = new LinkedHashMap<>();
        graph.addDurables(tables);
        intake.addDurables(tables);
        return tables;
    }

    private Map<String, Durable> derivedTables() {
        Map<String, Durable> tables = new LinkedHashMap<>();
        embedder.addDurables(tables);
        clusterer.addDurables(tables);
        counts.addDurables(tables);
        return tables;
    }

    /** Brings embeddings, clusters and counts up to date with the events applied so far. */
    void round(Progress progress) {
        progress.report(TASK, 0, STEPS);
        intake.finish();
        mirrors.subscribe();
        presence.follow();
        Timings.ended("settle");
        List<Shifts> shifts = embedder.refresh();
        Timings.ended("embed");
        progress.report(TASK, 1, STEPS);
        noteWork(shifts, clusterer.recluster(shifts));
        Timings.ended("cluster");
        progress.report(TASK, 2, STEPS);
        counts.update();
        Timings.ended("counts");
        progress.report(TASK, 3, STEPS);
        if (config.publish().members()) {
            memberPublisher.noteMoves();
        }
        clusterer.endRound();
        graph.endRound();
    }

    /** Whether most rows have changed since they were last summarised. Every shard gives the same answer. */
    boolean hasMostlyChanged() {
        return 2
                        * IntStream.range(0, graph.typeCount())
                                .map(type -> clusterer.changedRows(type).cardinality())
                                .sum()
                > IntStream.range(0, graph.typeCount()).map(clusterer::rowLimit).sum();
    }

    /** This shard's share of the changes since the last call. */
    List<Part> summarise() {
        List<Part> parts = new ArrayList<>(rowPublisher.changes());
        Timings.ended("rows");
        parts.addAll(edgePublisher.changesTo(published));
        parts.forEach(published::apply);
        Timings.ended("edges");
        return parts;
    }

    /** This shard's share of all that has been summarised. */
    List<Part> base() {
        return published.asBase();
    }

    /** This shard's nodes and their rows: all of them, or those that moved since the last call. */
    public List<Part.Members> members(boolean base) {
        return memberPublisher.publish(base);
    }

    /** Frees the slots of nodes that are gone. Their ids are needed until their members have been published. */
    void releaseUnused() {
        intake.releaseUnused((type, slot) -> {
            embedder.forget(type, slot);
            clusterer.forget(type, slot);
        });
    }

    /** This shard's share of the figures of the graph, and of the work since the last call. All shards must call it. */
    Figures figures() {
        Figures figures = work;
        work = new Figures();
        for (int relation = 0; relation < config.schema().relations().size(); relation++) {
            figures.add(
                    Figure.HIDDEN_EDGES,
                    config.schema().relations().get(relation).name(),
                    (double) presence.hiddenEdges(relation));
        }
        figures.add(intake.counts());
        Overview.add(published, config.classOrder(), graph.peers(), figures);
        return figures;
    }

    Header header(String lineage, long epoch, long rejected, Offsets offsets, List<Addition> additions) {
        Map<String, Long> nodes = new LinkedHashMap<>();
        for (int type = 0; type < graph.typeCount(); type++) {
            nodes.put(config.schema().type(type).name(), clusterer.population(type));
        }
        return new Header(
                Version.CURRENT,
                config.settings(),
                lineage,
                epoch,
                new Reading(offsets, rejected, intake.watermarks(), additions),
                nodes);
    }

    private void noteWork(List<Shifts> shifts, int[] fittedCells) {
        for (int type = 0; type < graph.typeCount(); type++) {
            String name = config.schema().type(type).name();
            BitSet moved = (BitSet) clusterer.membership(type).moved().clone();
            moved.and(graph.nodes(type).present());
            work.add(Figure.EMBEDDED_NODES, name, shifts.get(type).size());
            work.add(Figure.MOVED_NODES, name, moved.cardinality());
            work.add(Figure.CLUSTERED_CELLS, name, graph.peers().self() == 0 ? fittedCells[type] : 0);
        }
    }

    private Snapshot snapshot(long rejected) {
        summarise();
        published.setHeader(header("", 1, rejected, Offsets.NONE, List.of()));
        return published;
    }
}
