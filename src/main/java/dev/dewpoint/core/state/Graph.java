package dev.dewpoint.core.state;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.exchange.Peers;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One shard's part of the graph, as the steps of a round read it. */
public interface Graph {
    Schema schema();

    Peers peers();

    /** Where a step keeps what it has for each node. */
    Space space();

    Nodes nodes(int type);

    /** Every relation, both ways. */
    List<Schema.Direction> directions();

    /** Per node at which {@code direction} ends, the nodes that it comes from, whether or not they exist. */
    Adjacency sources(Schema.Direction direction);

    /** Per node at which {@code direction} starts, the nodes that it leads to. */
    Adjacency destinations(Schema.Direction direction);

    long degree(int type, int slot);

    default int typeCount() {
        return schema().types().size();
    }

    default <T> List<T> perType(IntFunction<T> factory) {
        return IntStream.range(0, typeCount()).mapToObj(factory).toList();
    }
}
