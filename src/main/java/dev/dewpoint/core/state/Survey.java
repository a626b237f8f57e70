package dev.dewpoint.core.state;

import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The whole graph in figures, as all shards have it after a round's events.
 *
 * @param populations per type, its nodes
 * @param updates per type, its nodes that changed
 * @param edges per relation, about how many it has
 * @param labelCounts the training labels by class, and last their number
 * @param heldEdges by all shards together, so that one between two shards counts twice; as do {@code edgeChanges}
 * @param listsEdges whether every shard's change does, and none has just been loaded
 * @param weight about how many nodes, edges and labels the shards hold
 * @param peakWeight the most that they have made room for
 * @param read whether any shard has had a reader lately
 */
public record Survey(
        long[] populations,
        long[] updates,
        long[] edges,
        long[] labelCounts,
        long heldEdges,
        long edgeChanges,
        boolean listsEdges,
        long weight,
        long peakWeight,
        boolean read) {

    /** For a graph without peers. */
    public static Survey take(GraphStore graph, GraphChange change, Mirrors mirrors) {
        return take(graph, change, change, mirrors, false);
    }

    /** All shards must call it. It also brings the mirrors up to {@code latest}, which is the end of {@code change}. */
    public static Survey take(
            GraphStore graph, GraphChange change, GraphChange latest, Mirrors mirrors, boolean beingRead) {
        int types = graph.typeCount();
        int relations = graph.schema().relations().size();
        long[] own = Stream.of(
                        LongStream.of(
                                change.edgeChanges(),
                                change.listsEdges() && !change.restored() ? 0 : 1,
                                graph.weight(),
                                graph.peakWeight(),
                                beingRead ? 1 : 0),
                        IntStream.range(0, types)
                                .mapToLong(type -> graph.nodes(type).presentCount()),
                        change.updated().stream().mapToLong(SlotSet::size),
                        IntStream.range(0, relations)
                                .mapToLong(relation -> graph.edges(relation).count()),
                        Arrays.stream(graph.nodes(graph.schema().target()).labelCounts()))
                .flatMapToLong(part -> part)
                .toArray();
        long[] sums = new long[own.length];
        Mail figures = new Mail(graph.peers());
        Arrays.stream(own).forEach(figures.toAll()::unsigned);
        Mail.deliver(
                Phase.SURVEY,
                List.of(figures, mirrors.subscriptions(latest)),
                List.of((sender, in) -> Arrays.setAll(sums, at -> sums[at] + in.unsigned()), mirrors::subscribe));
        mirrors.sharePresence(latest.updated());
        LongBuffer read = LongBuffer.wrap(sums).position(5);
        long[] populations = next(read, types);
        long[] updates = next(read, types);
        long[] edges = next(read, relations);
        long heldEdges = Arrays.stream(edges).sum();
        Arrays.setAll(edges, relation ->
                (long) (edges[relation] / (2 - 1.0 / graph.peers().count())));
        return new Survey(
                populations,
                updates,
                edges,
                next(read, read.remaining()),
                heldEdges,
                sums[0],
                sums[1] == 0,
                sums[2],
                sums[3],
                sums[4] > 0);
    }

    /** How many nodes and edges changed. */
    public long changes() {
        return edgeChanges + Arrays.stream(updates).sum();
    }

    private static long[] next(LongBuffer read, int count) {
        long[] values = new long[count];
        read.get(values);
        return values;
    }
}
