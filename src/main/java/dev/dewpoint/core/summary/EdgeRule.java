package dev.dewpoint.core.summary;

import dev.dewpoint.core.state.SortedLists;

/** Chooses the edges of one direction that a destination row keeps. An instance serves one thread. */
interface EdgeRule {
    /** Returns pairs of source row and count, by source row. */
    int[] choose(SortedLists counts, int row);
}
