package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.cluster.Moves;
import dev.dewpoint.core.embed.Embedder;
import dev.dewpoint.core.embed.Embedding;
import dev.dewpoint.core.embed.Shifts;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.core.summary.CountChanges;
import dev.dewpoint.core.summary.EdgeCounts;
import dev.dewpoint.core.summary.Summariser;
import dev.dewpoint.core.summary.Unpublished;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The steps of the method on one shard's graph. Each takes what the one before has changed, and says what it changed. */
final class Steps {
    static final String TASK = "Condensing";
    static final int COUNT = 4;

    private final Config config;
    private final GraphStore graph;
    private final Mirrors mirrors;

    private final Embedder embedder;
    private final Clusterer clusterer;
    private final EdgeCounts counts;
    private final Summariser summariser;

    Steps(Config config, GraphStore graph, Mirrors mirrors) {
        this.config = config;
        this.graph = graph;
        this.mirrors = mirrors;
        Strategy strategy = Strategy.of(config);
        embedder = new Embedder(graph, mirrors, strategy.layout(), strategy.encoder());
        clusterer = new Clusterer(
                graph,
                mirrors,
                embedder,
                strategy.roles(),
                strategy.budgeting(),
                strategy.clustering(),
                config.condense().seed());
        counts = new EdgeCounts(graph, clusterer);
        summariser = new Summariser(
                graph, clusterer, counts, strategy.edgeRules(), strategy.withMixes(), config.classColumns());
    }

    /** Brings embeddings, rows and counts up to date. All shards must call it. */
    Round follow(GraphChange change, Survey survey, Progress progress) {
        progress.report(TASK, 0, COUNT);
        List<Shifts> shifts = embedder.refresh(change, survey);
        Timings.ended("embed");
        progress.report(TASK, 1, COUNT);
        Moves moves = clusterer.recluster(change, survey, shifts);
        Timings.ended("cluster");
        progress.report(TASK, 2, COUNT);
        List<CountChanges> counted = counts.update(change, survey, moves);
        Timings.ended("counts");
        progress.report(TASK, 3, COUNT);
        return new Round(survey, Unpublished.of(change, moves, counted), work(shifts, moves));
    }

    /** The same without peers, with the rows that {@code chooser} gives per type and node. It may ask for embeddings. */
    Round impose(GraphChange change, Function<BiFunction<Integer, int[], float[][]>, List<int[]>> chooser) {
        Survey survey = Survey.take(graph, change, mirrors);
        embedder.refresh(change, survey);
        Moves moves = clusterer.impose(survey, chooser.apply((type, slots) -> {
            float[][] points = new float[slots.length][Sketch.WIDTH];
            Embedding.unpack(embedder.embeddings(type), slots, 0, slots.length, points);
            return points;
        }));
        return new Round(survey, Unpublished.of(change, moves, counts.update(change, survey, moves)), new Figures());
    }

    Summariser summariser() {
        return summariser;
    }

    Map<String, Durable> durables() {
        Map<String, Durable> durables = new LinkedHashMap<>();
        embedder.addDurables(durables);
        clusterer.addDurables(durables);
        return durables;
    }

    void restored() {
        clusterer.restored();
    }

    /** These shards have been loaded anew, and lack all that is not stored. */
    void rejoin(BitSet restarted) {
        mirrors.restarted(restarted);
        clusterer.rejoin();
    }

    void forget(int type, int slot) {
        embedder.forget(type, slot);
        clusterer.forget(type, slot);
    }

    private Figures work(List<Shifts> shifts, Moves moves) {
        Figures work = new Figures();
        for (int type = 0; type < graph.typeCount(); type++) {
            String name = config.schema().type(type).name();
            BitSet moved = moves.moved().get(type).slots().toBits();
            moved.and(graph.nodes(type).present());
            work.add(Figure.EMBEDDED_NODES, name, shifts.get(type).size());
            work.add(Figure.MOVED_NODES, name, moved.cardinality());
            work.add(Figure.CLUSTERED_CELLS, name, graph.peers().self() == 0 ? moves.fittedCells()[type] : 0);
        }
        return work;
    }
}
