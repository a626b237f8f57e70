package dev.dewpoint.core.cluster;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.stream.IntStream;

/** Which nodes share a row, as the steps after clustering read it. */
public interface Rows {
    int NONE = -1;

    /** The row of a node or a mirror, or {@link #NONE}. */
    int of(int type, int slot);

    /** Replaces each of the first {@code count} slots by its row plus 1. */
    void lookUp(int type, int[] slots, int count);

    /** The members of a row that this shard owns. Not to be changed. */
    IntArrayList members(int type, int row);

    /** A row's members on all shards. */
    int size(int type, int row);

    /** One more than the highest id that a row of the type has had. */
    int limit(int type);

    /** How many have members, on any shard. */
    default long count(int type) {
        return IntStream.range(0, limit(type))
                .filter(row -> size(type, row) > 0)
                .count();
    }
}
