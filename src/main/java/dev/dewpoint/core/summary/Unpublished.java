package dev.dewpoint.core.summary;

import dev.dewpoint.core.cluster.Moves;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.SlotSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the rounds since the last snapshot have changed.
 *
 * @param rows per type
 * @param counts per published direction
 * @param members per type, the slots whose row changed
 * @param updated per type, the nodes whose existence, features or label changed
 */
public record Unpublished(List<SlotSet> rows, List<CountChanges> counts, List<SlotSet> members, List<SlotSet> updated) {
    public static Unpublished of(GraphChange change, Moves moves, List<CountChanges> counts) {
        return new Unpublished(
                moves.changedRows(),
                counts,
                moves.moved().stream().map(Moves.Moved::slots).toList(),
                change.updated());
    }

    public Unpublished plus(Unpublished other) {
        return new Unpublished(
                SlotSet.plus(rows, other.rows),
                IntStream.range(0, counts.size())
                        .mapToObj(index -> counts.get(index).plus(other.counts.get(index)))
                        .toList(),
                SlotSet.plus(members, other.members),
                SlotSet.plus(updated, other.updated));
    }
}
