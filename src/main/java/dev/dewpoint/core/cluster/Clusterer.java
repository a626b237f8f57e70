package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.embed.Embedder;
import dev.dewpoint.core.embed.Shifts;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Keeps every node in a row of its role, and the rows within the budget, by clustering only the cells that changed. */
public final class Clusterer {
    /** How many nodes may be clustered again, by choice, per changed node or edge. */
    private static final double CREDIT_PER_CHANGE = 0.5;

    /** This many take a moment, and a small graph need not leave its cells waiting for further changes. */
    private static final long MIN_CREDIT = 1 << 15;

    private final GraphStore graph;
    private final Mirrors mirrors;
    private final Config.Condense settings;
    private final Roles roles;
    private final List<Cells> cells;
    private final List<Membership> memberships;
    private final List<Placer> placers;
    private final Fitter fitter;

    /** Per type: the rows, of any shard, whose members or their features changed since they were last published. */
    private final List<BitSet> changedRows;

    private long[] populations;
    private long[] edges = {};
    private long changes;

    public Clusterer(GraphStore graph, Mirrors mirrors, Embedder embedder, Config.Condense settings) {
        this.graph = graph;
        this.mirrors = mirrors;
        this.settings = settings;
        roles = new Roles(graph.schema(), settings.method());
        cells = graph.perType(type -> new Cells(type, roles.count(type)));
        memberships = graph.perType(type -> new Membership(graph.nodes(type)));
        placers = graph.perType(type -> new Placer(
                roles, type, graph.nodes(type), embedder.embeddings(type), cells.get(type), membership(type)));
        fitter = new Fitter(graph.peers(), embedder, cells, placers, settings.seed());
        changedRows = graph.perType(type -> new BitSet());
        populations = new long[graph.typeCount()];
    }

    public Membership membership(int type) {
        return memberships.get(type);
    }

    /** The rows that need publishing; the publisher clears them. */
    public BitSet changedRows(int type) {
        return changedRows.get(type);
    }

    /** One more than the highest id that a row of the type has had. */
    public int rowLimit(int type) {
        return Math.max(cells.get(type).rowLimit(), membership(type).rowLimit());
    }

    /** A row's members on all shards. */
    public int sizeOf(int type, int row) {
        return cells.get(type).sizeOf(row);
    }

    /** The nodes of a type on all shards, including any that are left out. */
    public long population(int type) {
        return populations[type];
    }

    public void addDurables(Map<String, Durable> tables) {
        for (int type = 0; type < graph.typeCount(); type++) {
            tables.put("cells/" + graph.schema().type(type).name(), cells.get(type));
            tables.put("rows/" + graph.schema().type(type).name(), membership(type));
        }
    }

    /** Derives the rest once the tables have been read. */
    public void restored() {
        cells.forEach(Cells::restored);
        memberships.forEach(Membership::restored);
    }

    /** Returns, per type, how many cells were fitted. */
    public int[] recluster(List<Shifts> shifts) {
        memberships.forEach(Membership::fit);
        Parallel.each(graph.typeCount(), type -> placers.get(type).follow(shifts.get(type)));
        census();

        List<Cell> dissolved = planner().dissolutions();
        if (!dissolved.isEmpty()) {
            List<int[]> homeless = dissolved.stream()
                    .map(cell -> placers.get(cell.type).membersOf(cell))
                    .toList();
            dissolved.forEach(cell -> cells.get(cell.type).remove(cell));
            for (int at = 0; at < dissolved.size(); at++) {
                placers.get(dissolved.get(at).type).rehouse(homeless.get(at));
            }
            census();
        }
        List<Planner.Job> splits = planner().splits();
        if (!splits.isEmpty()) {
            fitter.fit(splits, Clustering.K_MEANS, true);
            splits.forEach(job -> cells.get(job.cell().type).split(job.cell()));
            census();
        }
        List<Planner.Job> refits = planner().refits();
        if (!refits.isEmpty()) {
            fitter.fit(refits, Clustering.of(settings.method()), false);
            census();
        }

        mirrors.share(
                memberships.stream().map(Membership::moved).toList(),
                (type, slot, out) -> out.signed(membership(type).rows()[slot]),
                (type, slot, in) -> membership(type).assign(slot, (int) in.signed()));
        int[] fitted = new int[graph.typeCount()];
        refits.forEach(job -> fitted[job.cell().type]++);
        return fitted;
    }

    /** Instead of {@link #recluster}, for a graph without peers: takes per type and slot a row, or none. */
    public void impose(List<int[]> rows) {
        memberships.forEach(Membership::fit);
        for (int type = 0; type < rows.size(); type++) {
            placers.get(type).assign(IntStream.range(0, rows.get(type).length).toArray(), rows.get(type));
        }
        census();
    }

    public void endRound() {
        memberships.forEach(Membership::settle);
    }

    public void forget(int type, int slot) {
        membership(type).forget(slot);
    }

    private Planner planner() {
        long credit = graph.isLoaded() ? Long.MAX_VALUE : Math.max(MIN_CREDIT, (long) (CREDIT_PER_CHANGE * changes));
        return new Planner(roles, settings, cells, new Extent(graph.schema(), populations, edges), credit);
    }

    /** Brings every shard's copy of the row sizes, the staleness and the populations up to date. */
    private void census() {
        Mail mail = new Mail(graph.peers());
        ByteWriter out = mail.toAll().unsigned(graph.edgeChanges());
        for (int type = 0; type < graph.typeCount(); type++) {
            report(type, out);
        }
        edges = new long[graph.schema().relations().size()];
        for (int relation = 0; relation < edges.length; relation++) {
            out.unsigned(graph.edges(relation).count());
        }
        populations = new long[graph.typeCount()];
        changes = 0;
        mail.deliver((sender, in) -> {
            changes += in.unsigned();
            for (int type = 0; type < graph.typeCount(); type++) {
                readReport(type, in);
            }
            Arrays.setAll(edges, relation -> edges[relation] + in.unsigned());
        });
        // An edge between two shards is in both.
        Arrays.setAll(edges, relation ->
                (long) (edges[relation] / (2 - 1.0 / graph.peers().count())));
        cells.forEach(Cells::addUpSizes);
    }

    private void report(int type, ByteWriter out) {
        Membership membership = membership(type);
        out.unsigned(graph.nodes(type).present().cardinality())
                .unsigned(graph.nodes(type).updated().cardinality());
        int[] rows = Bits.drain(membership.touchedRows);
        out.indices(rows);
        membership.reportedSizes = IntArrays.grow(membership.reportedSizes, membership.rowLimit());
        for (int row : rows) {
            out.signed((long) membership.members(row).size() - membership.reportedSizes[row]);
            membership.reportedSizes[row] = membership.members(row).size();
        }
        Map<Integer, Float> staleness = placers.get(type).staleness;
        out.unsigned(staleness.size());
        staleness.forEach((id, change) -> out.unsigned(id).unsigned(Float.floatToIntBits(change)));
        staleness.clear();
    }

    private void readReport(int type, ByteReader in) {
        Cells ofType = cells.get(type);
        populations[type] += in.unsigned();
        changes += in.unsigned();
        for (int row : in.indices()) {
            ofType.addToSize(row, (int) in.signed());
            changedRows(type).set(row);
        }
        for (int left = in.index(); left > 0; left--) {
            ofType.addStaleness(ofType.withId(in.index()), Float.intBitsToFloat(in.index()));
        }
    }
}
