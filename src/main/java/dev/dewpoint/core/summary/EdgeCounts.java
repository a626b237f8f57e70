package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.cluster.Moves;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.PairChanges;
import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import dev.dewpoint.core.state.Survey;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * The exact number of edges between every two rows (Eq. 19). A shard counts the edges whose destination it owns, and sends
 * the changes to the shard that summarises the destination's row. They are not stored, as counting is as quick as reading.
 */
public final class EdgeCounts {
    /** Beyond this share of the edges, counting all of them again is cheaper than sorting the changes. */
    private static final double RECOUNT_SHARE = 0.1;

    private static final int ROWS_PER_TASK = 256;

    private final Graph graph;
    private final Rows rows;
    private final Peers peers;
    private final List<Schema.Direction> directions;
    private final List<SortedLists> counts;

    public EdgeCounts(Graph graph, Rows rows) {
        this.graph = graph;
        this.rows = rows;
        peers = graph.peers();
        directions = graph.schema().publishedDirections();
        counts = Stream.generate(() -> new SortedLists(graph.space()))
                .limit(directions.size())
                .toList();
    }

    /** Per destination row of a published direction, its source rows. */
    Adjacency counts(int direction) {
        return counts.get(direction);
    }

    /** Follows a round. Returns what changed, per published direction. */
    public List<CountChanges> update(GraphChange change, Survey survey, Moves moves) {
        boolean recount = !survey.listsEdges()
                || survey.edgeChanges() + (2 - 1.0 / peers.count()) * moves.movedEdges()
                        > RECOUNT_SHARE * survey.heldEdges();
        List<Mail> parts =
                Parallel.map(directions.size(), index -> recount ? recount(index) : changes(index, change, moves));
        List<List<byte[]>> chunksByDirection = directions.stream()
                .<List<byte[]>>map(direction -> new ArrayList<>())
                .toList();
        for (List<byte[]> chunks : Mail.join(peers, parts).exchange(Phase.COUNTS)) {
            chunks.forEach(chunk ->
                    chunksByDirection.get(new ByteReader(chunk).index()).add(chunk));
        }
        return Parallel.map(directions.size(), index -> merge(index, chunksByDirection.get(index), recount));
    }

    private CountChanges merge(int index, List<byte[]> chunks, boolean recount) {
        SortedLists matrix = counts.get(index);
        BitSet changed = new BitSet();
        if (recount) {
            changed.set(0, matrix.slots());
            matrix.clear();
        }
        LongArrayList pairs = new LongArrayList();
        Runs runs = new Runs();
        for (byte[] chunk : chunks) {
            for (ByteReader in = new ByteReader(chunk); in.hasMore(); ) {
                in.index();
                int row = in.index();
                matrix.add(row, runs.read(in));
                changed.set(row);
                for (int run = 0; run < runs.size() && !recount; run++) {
                    pairs.add(CountChanges.pair(row, runs.column(run)));
                }
            }
        }
        return recount ? CountChanges.ofAllInto(changed) : CountChanges.of(pairs);
    }

    private Mail recount(int index) {
        Schema.Direction direction = directions.get(index);
        int limit = rows.limit(direction.to());
        return Mail.join(peers, Parallel.mapRanges(limit, Math.max(ROWS_PER_TASK, limit / 64), (from, to) -> {
            Mail mail = new Mail(peers);
            Tally tally = new Tally(rows.limit(direction.from()));
            Runs runs = new Runs();
            for (int row = from; row < to; row++) {
                tally.addNeighbours(
                        rows.members(direction.to(), row), graph.sources(direction), rows, direction.from());
                send(mail, index, row, tally.drain(runs));
            }
            return mail;
        }));
    }

    /** First the edges that came and went, between the rows as they were; then the moves, over the edges as they are. */
    private Mail changes(int index, GraphChange change, Moves moves) {
        Schema.Direction direction = directions.get(index);
        Nodes destinations = graph.nodes(direction.to());
        Moves.Moved src = moves.moved().get(direction.from());
        Moves.Moved dst = moves.moved().get(direction.to());
        PairChanges pairs = new PairChanges();
        GraphChange.EdgeVisitor asBefore = (from, to, came) -> {
            if (!destinations.isMirror(to)) {
                add(pairs, dst.formerRow().applyAsInt(to), src.formerRow().applyAsInt(from), came);
            }
        };
        change.forEachEdge(direction, asBefore);
        IntArrayList others = new IntArrayList();
        for (int to : dst.slots().toArray()) {
            if (!destinations.isMirror(to)) {
                graph.sources(direction).read(to, others).forEach(from -> {
                    asBefore.visit(from, to, false);
                    add(pairs, rows.of(direction.to(), to), rows.of(direction.from(), from), true);
                });
            }
        }
        for (int from : src.slots().toArray()) {
            graph.destinations(direction).read(from, others).forEach(to -> {
                if (!destinations.isMirror(to) && !dst.slots().contains(to)) {
                    asBefore.visit(from, to, false);
                    add(pairs, rows.of(direction.to(), to), rows.of(direction.from(), from), true);
                }
            });
        }
        Mail mail = new Mail(peers);
        pairs.forEachList((row, runs) -> send(mail, index, row, runs));
        return mail;
    }

    private static void add(PairChanges pairs, int dstRow, int srcRow, boolean increment) {
        if (dstRow != Rows.NONE && srcRow != Rows.NONE) {
            pairs.add(dstRow, srcRow, increment);
        }
    }

    private void send(Mail mail, int index, int row, Runs runs) {
        if (runs.size() > 0) {
            runs.write(mail.to(peers.ownerOfRow(row)).unsigned(index).unsigned(row));
        }
    }
}
