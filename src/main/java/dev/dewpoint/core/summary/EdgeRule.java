package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.state.Adjacency;
import java.util.function.Supplier;

/** Chooses the edges of one direction that a destination row keeps. An instance serves one thread. */
public interface EdgeRule {
    /** Returns pairs of source row and count, by source row. */
    int[] choose(Adjacency counts, int row);

    /** The same, given what it chose before the counts of the ascending {@code changed} sources did. */
    default int[] revise(Adjacency counts, int row, int[] kept, int[] changed) {
        return choose(counts, row);
    }

    /** A method's way to its rule. */
    interface Maker {
        /** All shards must call it. */
        Supplier<EdgeRule> make(Peers peers, Rows rows, Schema.Direction direction, Adjacency counts);

        /** Whether a change to one row can change what any other keeps. */
        boolean isGlobal();
    }
}
