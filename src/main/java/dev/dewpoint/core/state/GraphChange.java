package dev.dewpoint.core.state;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one round's events did to a shard's graph.
 *
 * @param updated per type, the owned nodes whose existence, features or label changed
 * @param rewired per type, the nodes and mirrors that gained or lost an edge
 * @param edges per relation, the edges that came and went, by destination; null where they are too many to list
 * @param edgeChanges how many those are
 * @param restored whether the shard has just been loaded, so that all which is not stored has yet to be derived
 */
public record GraphChange(
        List<SlotSet> updated,
        List<SlotSet> rewired,
        @Nullable List<List<PairChanges>> edges,
        long edgeChanges,
        boolean restored) {

    private static final int MAX_LISTED = 1 << 21;

    public interface EdgeVisitor {
        void visit(int from, int to, boolean came);
    }

    /** This, and then {@code next}. */
    public GraphChange plus(GraphChange next) {
        List<List<PairChanges>> before = edges;
        List<List<PairChanges>> after = next.edges;
        long both = edgeChanges + next.edgeChanges;
        return new GraphChange(
                SlotSet.plus(updated, next.updated),
                SlotSet.plus(rewired, next.rewired),
                before == null || after == null || both > MAX_LISTED
                        ? null
                        : IntStream.range(0, before.size())
                                .mapToObj(relation -> Stream.concat(
                                                before.get(relation).stream(), after.get(relation).stream())
                                        .toList())
                                .toList(),
                both,
                restored || next.restored);
    }

    public boolean listsEdges() {
        return edges != null;
    }

    public long edgeChanges(int relation) {
        return requireNonNull(edges).get(relation).stream()
                .mapToLong(PairChanges::size)
                .sum();
    }

    /** For a change that lists its edges. */
    public void forEachEdge(Schema.Direction direction, EdgeVisitor visitor) {
        for (PairChanges changes : requireNonNull(edges).get(direction.relation())) {
            for (int at = 0; at < changes.size(); at++) {
                int dst = changes.first(at);
                int src = changes.second(at);
                visitor.visit(
                        direction.reversed() ? dst : src, direction.reversed() ? src : dst, changes.isIncrement(at));
            }
        }
    }
}
