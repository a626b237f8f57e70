package dev.dewpoint.summary;

import dev.dewpoint.shard.SortedRows;

/** Chooses the edges of one direction that a destination row keeps. An instance serves one thread. */
interface EdgeRule {
    /** Returns pairs of source row and count, by source row. */
    int[] choose(SortedRows counts, int row);
}
