package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.cluster.Clusterer;
import dev.dewpoint.core.cluster.Membership;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.PairChanges;
import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import dev.dewpoint.core.store.Durable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The exact number of edges between every two rows (Eq. 19). A shard counts the edges whose destination it owns, and
 * sends the changes to the shard that summarises the destination's row.
 */
public final class EdgeCounts {
    /** Beyond this share of the edges, counting all of them again is cheaper than sorting the changes. */
    private static final double RECOUNT_SHARE = 0.1;

    private static final int ROWS_PER_TASK = 256;

    private final GraphStore graph;
    private final Clusterer clusterer;
    private final Peers peers;
    private final List<Schema.Direction> directions;
    private final List<SortedLists> counts;
    private final List<BitSet> changedRows;

    public EdgeCounts(GraphStore graph, Clusterer clusterer) {
        this.graph = graph;
        this.clusterer = clusterer;
        peers = graph.peers();
        directions = graph.schema().publishedDirections();
        counts = Stream.generate(SortedLists::new).limit(directions.size()).toList();
        changedRows = Stream.generate(BitSet::new).limit(directions.size()).toList();
    }

    /** Per destination row of a published direction, its source rows. */
    SortedLists counts(int direction) {
        return counts.get(direction);
    }

    /** The destination rows that need publishing; the publisher clears them. */
    BitSet changedRows(int direction) {
        return changedRows.get(direction);
    }

    public void addDurables(Map<String, Durable> tables) {
        for (int index = 0; index < directions.size(); index++) {
            tables.put("counts/" + directions.get(index).name(), counts(index));
        }
    }

    /** Follows the round's edge changes and moves. */
    public void update() {
        long changed = graph.edgeChanges();
        long all = graph.edgeCount();
        for (int type = 0; type < graph.typeCount(); type++) {
            BitSet moved = clusterer.membership(type).moved();
            for (int slot = moved.nextSetBit(0); slot >= 0 && changed <= all; slot = moved.nextSetBit(slot + 1)) {
                changed += graph.degree(type, slot);
            }
        }
        long[] work = Mail.sum(peers, changed, all);
        boolean recount = work[0] > RECOUNT_SHARE * work[1];
        for (int index = 0; index < directions.size() && graph.isLoaded(); index++) {
            changedRows(index).set(0, counts(index).rows());
        }

        List<Mail> parts = Parallel.map(directions.size(), index -> recount ? recount(index) : changes(index));
        List<List<byte[]>> chunksByDirection = directions.stream()
                .<List<byte[]>>map(direction -> new ArrayList<>())
                .toList();
        for (List<byte[]> chunks : Mail.join(peers, parts).exchange()) {
            chunks.forEach(chunk ->
                    chunksByDirection.get(new ByteReader(chunk).index()).add(chunk));
        }
        Parallel.each(directions.size(), index -> merge(index, chunksByDirection.get(index), recount));
    }

    private void merge(int index, List<byte[]> chunks, boolean recount) {
        SortedLists matrix = counts(index);
        if (recount) {
            changedRows(index).set(0, matrix.rows());
            matrix.clear(graph.sources(directions.get(index)).entries() / (peers.count() == 1 ? 1 : 2));
        }
        Runs runs = new Runs();
        for (byte[] chunk : chunks) {
            for (ByteReader in = new ByteReader(chunk); in.hasMore(); ) {
                in.index();
                int row = in.index();
                matrix.add(row, runs.read(in));
                changedRows(index).set(row);
            }
        }
    }

    private Mail recount(int index) {
        Schema.Direction direction = directions.get(index);
        SortedLists sources = graph.sources(direction);
        Membership destinations = clusterer.membership(direction.to());
        int[] sourceRows = clusterer.membership(direction.from()).rows();
        int limit = clusterer.rowLimit(direction.from());
        return Mail.join(
                peers,
                Parallel.mapRanges(
                        destinations.rowLimit(), Math.max(ROWS_PER_TASK, destinations.rowLimit() / 64), (from, to) -> {
                            Mail mail = new Mail(peers);
                            Tally tally = new Tally(limit);
                            Runs runs = new Runs();
                            for (int row = from; row < to; row++) {
                                tally.addNeighbours(destinations.members(row), sources, sourceRows);
                                send(mail, index, row, tally.drain(runs));
                            }
                            return mail;
                        }));
    }

    /** First the edges that came and went, between the rows as they were; then the moves, over the edges as they are. */
    private Mail changes(int index) {
        Schema.Direction direction = directions.get(index);
        NodeStore dstNodes = graph.nodes(direction.to());
        Membership src = clusterer.membership(direction.from());
        Membership dst = clusterer.membership(direction.to());
        PairChanges pairs = new PairChanges();
        for (PairChanges edges : graph.edges(direction.relation()).changes()) {
            for (int at = 0; at < edges.size(); at++) {
                int from = direction.reversed() ? edges.row(at) : edges.column(at);
                int to = direction.reversed() ? edges.column(at) : edges.row(at);
                if (!dstNodes.isMirror(to)) {
                    add(pairs, dst.settledRows()[to], src.settledRows()[from], edges.isIncrement(at));
                }
            }
        }
        SortedLists sources = graph.sources(direction);
        for (int to : Bits.toArray(dst.moved())) {
            for (int at = sources.start(to), end = at + sources.size(to); at < end && !dstNodes.isMirror(to); at++) {
                move(pairs, src, sources.pool()[at], dst, to);
            }
        }
        SortedLists destinations = graph.destinations(direction);
        for (int from : Bits.toArray(src.moved())) {
            for (int at = destinations.start(from), end = at + destinations.size(from); at < end; at++) {
                int to = destinations.pool()[at];
                if (!dstNodes.isMirror(to) && !dst.moved().get(to)) {
                    move(pairs, src, from, dst, to);
                }
            }
        }
        Mail mail = new Mail(peers);
        pairs.forEachRow((row, runs) -> send(mail, index, row, runs));
        return mail;
    }

    private static void move(PairChanges pairs, Membership src, int from, Membership dst, int to) {
        add(pairs, dst.settledRows()[to], src.settledRows()[from], false);
        add(pairs, dst.rows()[to], src.rows()[from], true);
    }

    private static void add(PairChanges pairs, int dstRow, int srcRow, boolean increment) {
        if (dstRow != Membership.NO_ROW && srcRow != Membership.NO_ROW) {
            pairs.add(dstRow, srcRow, increment);
        }
    }

    private void send(Mail mail, int index, int row, Runs runs) {
        if (runs.size() > 0) {
            runs.write(mail.to(peers.ownerOfRow(row)).unsigned(index).unsigned(row));
        }
    }
}
