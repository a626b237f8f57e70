package dev.dewpoint.core.summary;

import dev.dewpoint.core.cluster.Moves;
import dev.dewpoint.core.state.SlotSet;
import java.util.List;

/**
 * What the rounds since the last snapshot have changed.
 *
 * @param rows per type
 * @param inflows per published direction, destination rows
 * @param members per type, the slots whose row changed
 */
public record Unpublished(List<SlotSet> rows, List<SlotSet> inflows, List<SlotSet> members) {
    public static Unpublished of(Moves moves, List<SlotSet> inflows) {
        return new Unpublished(
                moves.changedRows(),
                inflows,
                moves.moved().stream().map(Moves.Moved::slots).toList());
    }

    public Unpublished plus(Unpublished other) {
        return new Unpublished(
                SlotSet.plus(rows, other.rows),
                SlotSet.plus(inflows, other.inflows),
                SlotSet.plus(members, other.members));
    }
}
