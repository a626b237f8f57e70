package dev.dewpoint.base.graph;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A graph held at once, as files give it. A node's id is its row number.
 *
 * @param features per type
 * @param edges per relation; a repeated edge is a parallel one
 * @param classes per target node, ascending
 * @param splits per target node, null where it is unlabelled
 */
public record WholeGraph(
        Schema schema,
        List<FeatureRows> features,
        List<Edges> edges,
        int[][] classes,
        @Nullable Split[] splits) {

    public record Edges(int[] src, int[] dst) {
        public static final Edges NONE = new Edges(new int[0], new int[0]);
    }

    public long eventCount() {
        return features.stream().mapToLong(FeatureRows::count).sum()
                + edges.stream().mapToLong(list -> list.src().length).sum()
                + Arrays.stream(splits).filter(Objects::nonNull).count();
    }

    /** Gives each row an id. */
    public interface Naming {
        Naming BY_ROW = (type, row) -> Integer.toString(row);

        String id(int type, int row);
    }

    /** The events that build this graph. */
    public void forEachEvent(Consumer<Event> sink) {
        forEachEvent(Naming.BY_ROW, sink);
    }

    public void forEachEvent(Naming names, Consumer<Event> sink) {
        for (int type = 0; type < features.size(); type++) {
            FeatureRows rows = features.get(type);
            for (int row = 0; row < rows.count() && !schema.type(type).implicit(); row++) {
                sink.accept(new Event.Node(type, names.id(type, row), rows.get(row), false));
            }
        }
        for (int row = 0; row < splits.length; row++) {
            Split split = splits[row];
            if (split != null) {
                sink.accept(new Event.Label(names.id(schema.target(), row), classes[row], split, false));
            }
        }
        for (int relation = 0; relation < edges.size(); relation++) {
            Edges list = edges.get(relation);
            Schema.Relation ends = schema.relations().get(relation);
            Long2IntOpenHashMap seen = new Long2IntOpenHashMap(list.src().length);
            for (int edge = 0; edge < list.src().length; edge++) {
                int repeats = seen.addTo((long) list.src()[edge] << 32 | list.dst()[edge], 1);
                String src = names.id(ends.from(), list.src()[edge]);
                String id = repeats == 0 ? "" : Integer.toString(repeats);
                sink.accept(new Event.Edge(relation, src, names.id(ends.to(), list.dst()[edge]), id, false));
            }
        }
    }
}
