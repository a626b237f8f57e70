package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.state.Deadlines;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long the tuples of a table last under the schema's times to live. */
final class TupleWindows {
    private final Schema schema;
    private final long longestTtl;

    TupleWindows(TableSpec table, Schema schema) {
        this.schema = schema;
        longestTtl = table.edges().stream()
                .mapToLong(edge -> schema.relations()
                        .get(schema.relationNames().indexOf(edge.relation()))
                        .ttlMillis())
                .max()
                .orElse(0);
    }

    /** Whether the graph expires this node or edge by itself. */
    boolean isWindowed(Event event) {
        return ttl(event) > 0;
    }

    /** When the graph drops what this event upserts. */
    long deadline(Event event) {
        return event instanceof Event.Timed timed && isWindowed(event) ? timed.millis() + ttl(event) : Deadlines.NEVER;
    }

    long deadline(Event.TableTuple tuple) {
        Long millis = Ledgers.timeOf(tuple);
        return millis == null
                ? Deadlines.NEVER
                : deadline(
                        tuple.events().stream().filter(event -> !event.delete()).toList(), millis);
    }

    /** When a tuple of these has expired. One without a window lasts for ever, unless it is beside a windowed node. */
    long deadline(List<Event> held, @Nullable Long millis) {
        long longest = 0;
        boolean windowedNode = false;
        boolean lasting = false;
        for (Event event : held) {
            longest = Math.max(longest, ttl(event));
            windowedNode |= isWindowed(event) && event.untimed() instanceof Event.Node;
            lasting |= !isWindowed(event);
        }
        // A tuple that gives nothing for now may do so after its next update.
        long ttl = held.isEmpty() ? longestTtl : longest;
        return millis == null || ttl == 0 || (lasting && !windowedNode) ? Deadlines.NEVER : millis + ttl;
    }

    private long ttl(Event event) {
        if (event.untimed() instanceof Event.Node node) {
            return schema.type(node.type()).ttlMillis();
        }
        return event.untimed() instanceof Event.Edge edge
                ? schema.relations().get(edge.relation()).ttlMillis()
                : 0;
    }
}
