package dev.dewpoint.base.graph;

import dev.dewpoint.base.io.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A valid change to one of the graph's three sets. Types, relations and classes are positions in the schema. */
public sealed interface Event {
    int MAX_ID_CHARS = 4096;

    boolean delete();

    /** {@code features} is {@link Packed}, and empty on a delete or where the type has none. */
    record Node(int type, String id, float[] features, boolean delete) implements Event {}

    /** {@code id} tells parallel edges apart, and is empty where the edge has none. */
    record Edge(int relation, String src, String dst, String id, boolean delete) implements Event {}

    /** {@code classes} ascend. */
    record Label(String id, int[] classes, Split split, boolean delete) implements Event {
        private static final int[] NONE = {};

        public static Label deleting(String id) {
            return new Label(id, NONE, Split.TRAIN, true);
        }
    }

    /** A node, edge or label with its event time. */
    record Timed(Event event, long millis) implements Event {
        @Override
        public boolean delete() {
            return event.delete();
        }
    }

    /** All that one key of a user's table now stands for. Whatever else it stood for is retracted. */
    record TableTuple(String table, String key, Origin origin, List<Event> events) implements Event {
        @Override
        public boolean delete() {
            return events.isEmpty();
        }
    }

    /** Further events of the tuple before it, which was too large for one record. */
    record TuplePart(int number, TableTuple tuple) implements Event {
        @Override
        public boolean delete() {
            return false;
        }
    }

    /** What one tuple, known by {@code identity}, now gives under a key that other tuples may share. */
    record Claim(String identity, TableTuple tuple) implements Event {
        @Override
        public boolean delete() {
            return tuple.delete();
        }
    }

    /** Deletes every {@link TableTuple} that came before. */
    record Truncate(String table, Origin origin) implements Event {
        @Override
        public boolean delete() {
            return true;
        }
    }

    /**
     * A change to a tuple on a table's topic.
     *
     * @param identity the record's key
     * @param sharesKey whether tuples of other identities may have the same key in the mapping
     * @param formerKey the mapping's key before the change, or empty; counts only where the identity is new to us
     * @param values null on a delete
     */
    record TopicTuple(
            String table,
            String identity,
            boolean sharesKey,
            Origin origin,
            String formerKey,
            @Nullable TupleValues values,
            Omissions omissions)
            implements Event {
        @Override
        public boolean delete() {
            return values == null;
        }
    }

    /** Deletes every {@link TopicTuple} that came before. */
    record TopicTruncate(String table, Origin origin) implements Event {
        @Override
        public boolean delete() {
            return true;
        }
    }

    /**
     * When the database made a change.
     *
     * @param millis by the database's clock, or less than {@link #LEAST_MILLIS}
     * @param position in the database's log, or -1
     */
    record Origin(long millis, long position) {
        public static final Origin UNKNOWN = new Origin(0, -1);

        /** Older state has the number of a partition in the place of the time. */
        private static final long LEAST_MILLIS = Integer.MAX_VALUE;

        /** A restored database starts its log anew, so between changes this far apart the clock decides. */
        private static final long ONE_LOG_MILLIS = 86_400_000;

        public boolean isKnown() {
            return position >= 0;
        }

        /** Whether this is known to be the earlier, whichever arrived first. */
        public boolean precedes(Origin other) {
            boolean farApart =
                    Math.min(millis, other.millis) >= LEAST_MILLIS && Math.abs(millis - other.millis) > ONE_LOG_MILLIS;
            return isKnown() && other.isKnown() && (farApart ? millis < other.millis : position < other.position);
        }
    }

    default Event untimed() {
        return this instanceof Timed timed ? timed.event() : this;
    }

    /** The delete of the same node, edge or label. Those of one key are equal. */
    default Event undoing() {
        if (untimed() instanceof Node node) {
            return new Node(node.type(), node.id(), Packed.EMPTY, true);
        }
        if (untimed() instanceof Edge edge) {
            return new Edge(edge.relation(), edge.src(), edge.dst(), edge.id(), true);
        }
        return Label.deleting(((Label) untimed()).id());
    }

    /** Returns {@code id}, or refuses it as the value of {@code what}. */
    static String checkedId(String id, String what) {
        if (id.isEmpty() || id.length() > MAX_ID_CHARS) {
            throw new Refusal('"' + what + "\" must have from 1 to " + MAX_ID_CHARS + " characters");
        }
        for (int at = 0; at < id.length(); at++) {
            // UTF-8 has no form for half a pair, so two such ids would become one.
            if (Character.isSurrogate(id.charAt(at)) && !Character.isSupplementaryCodePoint(id.codePointAt(at++))) {
                throw new Refusal('"' + what + "\" is not valid Unicode");
            }
        }
        return id;
    }
}
