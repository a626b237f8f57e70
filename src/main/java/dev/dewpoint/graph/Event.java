package dev.dewpoint.graph;

import dev.dewpoint.io.Refusal;
import java.util.List;

/** A valid change to one of the graph's three tables. Types, relations and classes are positions in the schema. */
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

    /** All that one row of a user's table now stands for. Whatever else it stood for is retracted. */
    record TableRow(String table, String key, Origin origin, List<Event> events) implements Event {
        @Override
        public boolean delete() {
            return events.isEmpty();
        }
    }

    /** Deletes every row that came before. */
    record Truncate(String table, Origin origin) implements Event {
        @Override
        public boolean delete() {
            return true;
        }
    }

    /**
     * Where a change to a table came from.
     *
     * @param position in the database's log, or -1; it orders changes that came on different partitions
     */
    record Origin(int partition, long position) {
        public static final Origin UNKNOWN = new Origin(0, -1);

        /** Whether this is known to be the earlier, whichever arrived first. */
        public boolean overtakenBy(Origin other) {
            return partition != other.partition && position >= 0 && position < other.position;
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
