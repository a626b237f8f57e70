package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Durable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes to the tuples of the user's tables into nodes, edges and labels. A change passes through up to {@link
 * #STAGES} stages, each on the shard that its key hashes to, and every stage sees its changes in the order of the input.
 */
final class Ledgers {
    static final int STAGES = 2;

    private final Map<String, OfTable> byTable = new TreeMap<>();

    /** Stage 0 goes by a record's key. Stage 1 goes by the mapping's, which has either one tuple or some claims. */
    private record OfTable(TopicLedger topic, TupleLedger tuples, ClaimLedger claims) {
        void apply(Event change, Consumer<Event> sink) {
            if (change instanceof Event.TopicTuple tuple) {
                topic.apply(tuple, sink);
            } else if (change instanceof Event.TopicTruncate truncate) {
                topic.truncate(truncate.origin(), sink);
            } else if (change instanceof Event.Truncate truncate) {
                tuples.truncate(truncate.origin(), sink);
            } else if (change instanceof Event.TuplePart part) {
                tuples.extend(part.tuple(), sink);
            } else if (change instanceof Event.Claim claim) {
                tuples.remove(claim.tuple().key(), sink);
                claims.apply(claim, sink);
            } else if (change instanceof Event.TableTuple tuple
                    && !tuples.entries().isTruncated(tuple.origin())) {
                claims.remove(tuple.key(), sink);
                tuples.apply(tuple, sink);
            }
        }

        List<LedgerEntries> entries(int stage) {
            return stage == 0 ? List.of(topic.entries()) : List.of(tuples.entries(), claims.entries());
        }

        void expire(int stage, Consumer<Event> sink) {
            if (stage == 0) {
                topic.expire();
            } else {
                tuples.expire(sink);
                claims.expire(sink);
            }
        }
    }

    Ledgers(Config config, Space space) {
        for (TableSpec table : config.tables()) {
            TupleWindows windows = new TupleWindows(table, config.schema());
            byTable.put(
                    table.name(),
                    new OfTable(
                            new TopicLedger(table, config, windows, space),
                            new TupleLedger(windows, space),
                            new ClaimLedger(windows, space)));
        }
    }

    /** The stage that takes this event; {@link #STAGES} for a node, an edge or a label, which go to the graph. */
    static int stageOf(Event event) {
        if (event instanceof Event.TopicTuple || event instanceof Event.TopicTruncate) {
            return 0;
        }
        return event instanceof Event.Truncate || tupleOf(event) != null ? 1 : STAGES;
    }

    /** The table that a change belongs to. */
    static String tableOf(Event change) {
        if (change instanceof Event.TopicTuple tuple) {
            return tuple.table();
        }
        if (change instanceof Event.TopicTruncate truncate) {
            return truncate.table();
        }
        return change instanceof Event.Truncate truncate
                ? truncate.table()
                : requireNonNull(tupleOf(change)).table();
    }

    /** Within its table and stage, what tells the changed tuple from others. Null for a change that every shard needs. */
    static @Nullable String keyOf(Event change) {
        Event.TableTuple tuple = tupleOf(change);
        return tuple != null ? tuple.key() : change instanceof Event.TopicTuple onTopic ? onTopic.identity() : null;
    }

    /** The event time of a change, or null. */
    static @Nullable Long timeOf(Event change) {
        if (change instanceof Event.TopicTuple tuple) {
            return tuple.values() == null ? null : tuple.values().millis();
        }
        Event.TableTuple tuple = tupleOf(change);
        return tuple != null && !tuple.delete() && tuple.events().get(0) instanceof Event.Timed timed
                ? Long.valueOf(timed.millis())
                : null;
    }

    /** {@code sink} gets events of later stages. A refusal rejects the record, and must come before any effect. */
    void apply(Event change, Consumer<Event> sink) {
        OfTable ledgers = of(tableOf(change));
        ledgers.apply(change, sink);
        // The tuple may have expired before it arrived.
        ledgers.expire(stageOf(change), sink);
    }

    /** Tells one stage that the table's watermark has moved. {@code sink} gets events of later stages. */
    void expire(int stage, String table, long watermark, Consumer<Event> sink) {
        of(table).entries(stage).forEach(entries -> entries.setWatermark(watermark));
        of(table).expire(stage, sink);
    }

    void addDurables(Map<String, Durable> durables) {
        byTable.forEach((name, ledgers) -> {
            ledgers.topic().entries().addDurables("topic-ledger", name, durables);
            ledgers.tuples().entries().addDurables("ledger", name, durables);
            ledgers.claims().entries().addDurables("claim-ledger", name, durables);
        });
    }

    private OfTable of(String table) {
        OfTable ledgers = byTable.get(table);
        if (ledgers == null) {
            throw Refusal.unknown("table", table, byTable.keySet());
        }
        return ledgers;
    }

    private static Event.@Nullable TableTuple tupleOf(Event event) {
        if (event instanceof Event.Claim claim) {
            return claim.tuple();
        }
        return event instanceof Event.TuplePart part
                ? part.tuple()
                : event instanceof Event.TableTuple tuple ? tuple : null;
    }
}
