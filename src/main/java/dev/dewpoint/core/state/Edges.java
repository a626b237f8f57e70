package dev.dewpoint.core.state;

import dev.dewpoint.base.math.Sorting;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;

/** The edges of one relation that have an end in this shard, whether or not their nodes exist. */
public final class Edges {
    final SortedLists sourcesByDst;
    final SortedLists dstsBySource;
    final NamedEdges named = new NamedEdges();

    // Events wait here, so that a node's list is merged once however many of them name it.
    private LongArrayList pending = new LongArrayList();
    private PairChanges forward = new PairChanges();

    Edges(Space space) {
        sourcesByDst = new SortedLists(space);
        dstsBySource = new SortedLists(space);
    }

    public static long pair(int src, int dst) {
        return (long) dst << 32 | src;
    }

    public long count() {
        return sourcesByDst.entries();
    }

    /** As of the last {@link #flush}. */
    public boolean has(long pair, long tag) {
        return tag == 0
                ? sourcesByDst.count((int) (pair >> 32), (int) pair) > named.count(pair)
                : named.find(pair, tag) >= 0;
    }

    /** Those of a pair's edges. */
    public long[] tagsOf(long pair) {
        long[] tags = named.tagsOf(pair);
        return has(pair, 0) ? Arrays.copyOf(tags, tags.length + 1) : tags;
    }

    /** {@code tag} is 0 for an edge without an id. */
    void set(long pair, long tag, boolean exists) {
        if (tag == 0) {
            pending.add(pair << 1 | (exists ? 1 : 0));
        } else if (named.set(pair, tag, exists)) {
            forward.add((int) (pair >> 32), (int) pair, exists);
        }
    }

    /** Merges the waiting events into the lists, and returns the changes that they made. */
    List<PairChanges> flush() {
        if (pending.isEmpty() && forward.size() == 0) {
            return List.of();
        }
        // Named edges go first: what a pair then counts beyond them is its edge without an id.
        PairChanges ofNamed = merge();
        long[] events = pending.elements();
        int count = pending.size();
        Sorting.sortStably(events, count, 1);
        for (int at = 0; at < count; at++) {
            long pair = events[at] >>> 1;
            boolean exists = (events[at] & 1) == 1;
            if ((at + 1 == count || events[at + 1] >>> 1 != pair) && exists != has(pair, 0)) {
                forward.add((int) (pair >> 32), (int) pair, exists);
            }
        }
        pending = new LongArrayList();
        return List.of(ofNamed, merge());
    }

    private PairChanges merge() {
        PairChanges made = forward;
        forward = new PairChanges();
        PairChanges backward = new PairChanges();
        for (int at = 0; at < made.size(); at++) {
            backward.add(/* first= */ made.second(at), /* second= */ made.first(at), made.isIncrement(at));
        }
        made.forEachList(sourcesByDst::add);
        backward.forEachList(dstsBySource::add);
        return made;
    }
}
