package dev.dewpoint.core.cluster;

import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.embed.Embedder;
import dev.dewpoint.core.embed.Shifts;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Keeps every node in a row of its role, and the rows within the budget, by clustering only the cells that changed. */
public final class Clusterer implements Rows {
    /** How many nodes may be clustered again, by choice, per changed node or edge. */
    private static final double CREDIT_PER_CHANGE = 0.5;

    /** This many take a moment, and a small graph need not leave its cells waiting for further changes. */
    private static final long MIN_CREDIT = 1 << 15;

    private final Graph graph;
    private final Mirrors mirrors;
    private final Roles roles;
    private final Budgeting budgeting;
    private final Clustering clustering;
    private final List<Cells> cells;
    private final List<Membership> memberships;
    private final List<Placer> placers;
    private final Fitter fitter;

    public Clusterer(
            Graph graph,
            Mirrors mirrors,
            Embedder embedder,
            Roles roles,
            Budgeting budgeting,
            Clustering clustering,
            long seed) {
        this.graph = graph;
        this.mirrors = mirrors;
        this.roles = roles;
        this.budgeting = budgeting;
        this.clustering = clustering;
        cells = graph.perType(type -> new Cells(type, roles.count(type)));
        memberships = graph.perType(type -> new Membership(graph.nodes(type), graph.space()));
        placers = graph.perType(type -> new Placer(
                roles, type, graph.nodes(type), embedder.embeddings(type), cells.get(type), memberships.get(type)));
        fitter = new Fitter(graph.peers(), embedder, cells, placers, seed);
    }

    @Override
    public int of(int type, int slot) {
        return memberships.get(type).row(slot);
    }

    @Override
    public void lookUp(int type, int[] slots, int count) {
        memberships.get(type).lookUp(slots, count);
    }

    @Override
    public IntArrayList members(int type, int row) {
        return memberships.get(type).members(row);
    }

    @Override
    public int size(int type, int row) {
        return cells.get(type).sizeOf(row);
    }

    @Override
    public int limit(int type) {
        return Math.max(cells.get(type).rowLimit(), memberships.get(type).rowLimit());
    }

    public void addDurables(Map<String, Durable> durables) {
        for (int type = 0; type < graph.typeCount(); type++) {
            durables.put("cells/" + graph.schema().type(type).name(), cells.get(type));
            durables.put("rows/" + graph.schema().type(type).name(), memberships.get(type));
        }
    }

    /** Derives the rest once all has been read. */
    public void restored() {
        cells.forEach(Cells::restored);
        Parallel.each(memberships.size(), type -> memberships.get(type).restored());
    }

    /** Another shard has been loaded anew, so the next round counts every row again, and finds it changed. */
    public void rejoin() {
        cells.forEach(Cells::forgetSizes);
        memberships.forEach(Membership::reportAgain);
    }

    /** All shards must call it. */
    public Moves recluster(GraphChange change, Survey survey, List<Shifts> shifts) {
        Parallel.each(
                graph.typeCount(),
                type -> placers.get(type)
                        .follow(shifts.get(type), change.updated().get(type)));
        Census census = census(survey);
        List<Cell> dissolved = planner(survey).dissolutions();
        if (!dissolved.isEmpty()) {
            List<int[]> homeless = dissolved.stream()
                    .map(cell -> placers.get(cell.type).membersOf(cell))
                    .toList();
            dissolved.forEach(cell -> cells.get(cell.type).remove(cell));
            for (int at = 0; at < dissolved.size(); at++) {
                placers.get(dissolved.get(at).type).rehouse(homeless.get(at));
            }
            census.take();
        }
        List<Planner.Job> splits = planner(survey).splits();
        if (!splits.isEmpty()) {
            fitter.fit(splits, Clustering.K_MEANS, true);
            splits.forEach(job -> cells.get(job.cell().type).split(job.cell()));
            census.take();
        }
        List<Planner.Job> refits = planner(survey).refits();
        if (!refits.isEmpty()) {
            fitter.fit(refits, clustering, false);
            census.take();
        }

        mirrors.share(
                Phase.ROWS,
                graph.perType(type -> new SlotSet(memberships.get(type).movedSoFar())),
                (type, slot, out) -> out.signed(of(type, slot)),
                (type, slot, in) -> memberships.get(type).assign(slot, (int) in.signed()));
        mirrors.completed();
        return moves(census, refits);
    }

    /** Instead of {@link #recluster}, for a graph without peers: takes per type and slot a row, or none. */
    public Moves impose(Survey survey, List<int[]> rows) {
        for (int type = 0; type < rows.size(); type++) {
            placers.get(type).assign(IntStream.range(0, rows.get(type).length).toArray(), rows.get(type));
        }
        return moves(census(survey), List.of());
    }

    public void forget(int type, int slot) {
        memberships.get(type).forget(slot);
    }

    private Census census(Survey survey) {
        Census census = new Census(graph, cells, memberships, placers, survey.listsEdges() ? survey.heldEdges() : 0);
        census.take();
        return census;
    }

    private Moves moves(Census census, List<Planner.Job> refits) {
        int[] fitted = new int[graph.typeCount()];
        refits.forEach(job -> fitted[job.cell().type]++);
        return new Moves(
                memberships.stream().map(Membership::takeMoved).toList(),
                census.changedRows(),
                census.movedEdges(),
                fitted);
    }

    private Planner planner(Survey survey) {
        long credit = Math.max(MIN_CREDIT, (long) (CREDIT_PER_CHANGE * survey.changes()));
        Extent extent = new Extent(graph.schema(), survey.populations(), survey.edges());
        return new Planner(roles, budgeting, cells, extent, survey.listsEdges() ? credit : Long.MAX_VALUE);
    }
}
