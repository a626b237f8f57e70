package dev.dewpoint.base.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The node types, relations and labels of a graph. Everything else refers to them by their position here. */
public record Schema(
        List<NodeType> types, List<Relation> relations, int target, List<String> classes, boolean multilabel) {
    public static final int MAX_WIDTH = 1 << 22;
    public static final int MAX_CLASSES = 100_000;
    public static final String REVERSE_PREFIX = "rev_";

    /** {@code features} is 0 for a type without any. An implicit node exists for as long as an edge names it. */
    public record NodeType(String name, int features, boolean implicit, long ttlMillis) {
        public NodeType(String name, int features, boolean implicit) {
            this(name, features, implicit, 0);
        }

        public boolean featureless() {
            return features == 0;
        }

        /** The number of columns that a snapshot has for this type. */
        public int width() {
            return featureless() ? IdentityCode.WIDTH : features;
        }
    }

    public record Relation(String name, int from, int to, boolean reverse, long ttlMillis) {
        public Relation(String name, int from, int to, boolean reverse) {
            this(name, from, to, reverse, 0);
        }
    }

    /** A relation read forwards or backwards; {@code from} and {@code to} are as it is read. */
    public record Direction(int relation, boolean reversed, String name, int from, int to) {}

    public NodeType type(int index) {
        return types.get(index);
    }

    public Schema withClasses(List<String> others) {
        return new Schema(types, relations, target, others, multilabel);
    }

    /** 0 where nothing expires, as it is for each type and relation that does not. */
    public long shortestTtlMillis() {
        return LongStream.concat(
                        types.stream().mapToLong(NodeType::ttlMillis),
                        relations.stream().mapToLong(Relation::ttlMillis))
                .filter(ttl -> ttl > 0)
                .min()
                .orElse(0);
    }

    public String targetName() {
        return type(target).name();
    }

    public List<String> typeNames() {
        return types.stream().map(NodeType::name).toList();
    }

    public List<String> relationNames() {
        return relations.stream().map(Relation::name).toList();
    }

    /** Every relation, both ways. */
    public List<Direction> directions() {
        List<Direction> directions = new ArrayList<>();
        for (int index = 0; index < relations.size(); index++) {
            Relation relation = relations.get(index);
            directions.add(new Direction(index, false, relation.name(), relation.from(), relation.to()));
            directions.add(
                    new Direction(index, true, REVERSE_PREFIX + relation.name(), relation.to(), relation.from()));
        }
        return directions;
    }

    /** The directions that a snapshot has. */
    public List<Direction> publishedDirections() {
        return directions().stream()
                .filter(direction -> !direction.reversed()
                        || relations.get(direction.relation()).reverse())
                .toList();
    }

    /** {@code SRC/RELATION/DST}, as in the names of tensors. */
    public String path(Direction direction) {
        return type(direction.from()).name() + "/" + direction.name() + "/"
                + type(direction.to()).name();
    }
}
