package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Bits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/**
 * How many of a relation's edges do not count, because one of their nodes does not exist.
 *
 * @param hidden among those whose destination this shard owns
 * @param all that have an end in this shard
 */
public record HiddenEdges(Schema.Relation relation, long hidden, long all) {
    /** Per relation. It takes time in proportion to their number. */
    public static List<HiddenEdges> of(GraphStore graph) {
        return graph.directions().stream()
                .filter(direction -> !direction.reversed())
                .map(direction -> of(graph, direction))
                .toList();
    }

    private static HiddenEdges of(GraphStore graph, Schema.Direction direction) {
        NodeStore destinations = graph.nodes(direction.to());
        long hidden = destinations.absent().stream()
                .filter(slot -> !destinations.isMirror(slot))
                .mapToLong(graph.sources(direction)::size)
                .sum();
        IntArrayList reached = new IntArrayList();
        for (int source : Bits.toArray(graph.nodes(direction.from()).absent())) {
            hidden += graph.destinations(direction)
                    .read(source, reached)
                    .intStream()
                    .filter(destinations::isPresent)
                    .count();
        }
        return new HiddenEdges(
                graph.schema().relations().get(direction.relation()),
                hidden,
                graph.sources(direction).entries());
    }
}
