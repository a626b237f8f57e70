package dev.dewpoint.core.cluster;

import dev.dewpoint.core.state.SlotSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * What one round did to the rows.
 *
 * @param moved per type, the nodes and mirrors whose row changed
 * @param changedRows per type, the rows of any shard whose members or their features changed
 * @param movedEdges about how many edges the moved nodes of all shards have
 * @param fittedCells per type, how many cells were clustered again
 */
public record Moves(List<Moved> moved, List<SlotSet> changedRows, long movedEdges, int[] fittedCells) {
    /** Some slots, and the row that any slot had before the round. That can be asked until the next one. */
    public record Moved(SlotSet slots, IntUnaryOperator formerRow) {}
}
