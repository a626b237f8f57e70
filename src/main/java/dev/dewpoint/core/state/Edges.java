package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.WholeGraph;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The edges of one relation that have an end in this shard, whether or not their nodes exist. */
public final class Edges {
    final SortedLists sourcesByDst = new SortedLists();
    final SortedLists dstsBySource = new SortedLists();
    final NamedEdges named = new NamedEdges();

    // Events wait here, so that a node's list is merged once however many of them name it.
    private LongArrayList pendingPairs = new LongArrayList();
    private LongArrayList pendingOrders = new LongArrayList();
    private PairChanges forward = new PairChanges();

    private final List<PairChanges> changes = new ArrayList<>();

    /** The edges that came and went in this round, with destinations as rows. */
    public List<PairChanges> changes() {
        return changes;
    }

    public long count() {
        return sourcesByDst.entries();
    }

    static long pair(int src, int dst) {
        return (long) dst << 32 | src;
    }

    /** As of the last {@link #flush}. */
    boolean has(long pair, long tag) {
        return tag == 0
                ? sourcesByDst.count((int) (pair >> 32), (int) pair) > named.count(pair)
                : named.find(pair, tag) >= 0;
    }

    /** Those of a pair's edges, and perhaps a 0 that it lacks. */
    long[] tagsOf(long pair) {
        long[] tags = named.tagsOf(pair);
        return has(pair, 0) ? Arrays.copyOf(tags, tags.length + 1) : tags;
    }

    /** {@code tag} is 0 for an edge without an id. */
    void set(long pair, long tag, boolean exists) {
        if (tag == 0) {
            pendingPairs.add(pair);
            pendingOrders.add((long) pendingOrders.size() << 1 | (exists ? 1 : 0));
        } else if (named.set(pair, tag, exists)) {
            forward.add((int) (pair >> 32), (int) pair, exists);
        }
    }

    /** Merges the waiting events into the lists, and returns the changes that they made. */
    List<PairChanges> flush() {
        // Named edges go first: what a pair then counts beyond them is its edge without an id.
        PairChanges ofNamed = merge();
        long[] pairs = pendingPairs.elements();
        long[] orders = pendingOrders.elements();
        int count = pendingPairs.size();
        LongArrays.radixSort(pairs, orders, 0, count);
        for (int at = 0; at < count; at++) {
            if (at + 1 == count || pairs[at + 1] != pairs[at]) {
                int dst = (int) (pairs[at] >> 32);
                int src = (int) pairs[at];
                boolean exists = (orders[at] & 1) == 1;
                if (exists != has(pairs[at], 0)) {
                    forward.add(dst, src, exists);
                }
            }
        }
        pendingPairs = new LongArrayList();
        pendingOrders = new LongArrayList();
        return List.of(ofNamed, merge());
    }

    void load(WholeGraph.Edges edges, int sources, int destinations) {
        dstsBySource.scatter(edges.src(), edges.dst(), sources);
        sourcesByDst.transpose(dstsBySource, destinations);
        dstsBySource.transpose(sourcesByDst, sources);
    }

    private PairChanges merge() {
        PairChanges made = forward;
        forward = new PairChanges();
        PairChanges backward = new PairChanges();
        for (int at = 0; at < made.size(); at++) {
            backward.add(/* row= */ made.column(at), /* column= */ made.row(at), made.isIncrement(at));
        }
        made.forEachRow(sourcesByDst::add);
        backward.forEachRow(dstsBySource::add);
        if (made.size() > 0) {
            changes.add(made);
        }
        return made;
    }
}
