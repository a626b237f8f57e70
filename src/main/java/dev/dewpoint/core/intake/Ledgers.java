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
 * Turns changes to the rows of the user's tables into nodes, edges and labels. A change passes through up to {@link
 * #STAGES} stages, each on the shard that its key hashes to, and every stage sees its changes in the order of the input.
 */
final class Ledgers {
    static final int STAGES = 2;

    private final Map<String, OfTable> byTable = new TreeMap<>();

    /** Stage 0 goes by a record's key. Stage 1 goes by the mapping's, which has either one row or some claims. */
    private record OfTable(TopicLedger topic, RowLedger rows, ClaimLedger claims) {
        void apply(Event change, Consumer<Event> sink) {
            if (change instanceof Event.TopicRow row) {
                topic.apply(row, sink);
            } else if (change instanceof Event.TopicTruncate truncate) {
                topic.truncate(truncate.origin(), sink);
            } else if (change instanceof Event.Truncate truncate) {
                rows.truncate(truncate.origin(), sink);
            } else if (change instanceof Event.RowPart part) {
                rows.extend(part.row(), sink);
            } else if (change instanceof Event.Claim claim) {
                rows.remove(claim.row().key(), sink);
                claims.apply(claim, sink);
            } else if (change instanceof Event.TableRow row && !rows.entries().isTruncated(row.origin())) {
                claims.remove(row.key(), sink);
                rows.apply(row, sink);
            }
        }

        List<LedgerEntries> entries(int stage) {
            return stage == 0 ? List.of(topic.entries()) : List.of(rows.entries(), claims.entries());
        }

        void expire(int stage, Consumer<Event> sink) {
            if (stage == 0) {
                topic.expire();
            } else {
                rows.expire(sink);
                claims.expire(sink);
            }
        }
    }

    Ledgers(Config config, Space space) {
        for (TableSpec table : config.tables()) {
            RowWindows windows = new RowWindows(table, config.schema());
            byTable.put(
                    table.name(),
                    new OfTable(
                            new TopicLedger(table, config, windows, space), new RowLedger(windows, space), new ClaimLedger(windows, space)));
        }
    }

    /** The stage that takes this event; {@link #STAGES} for a node, an edge or a label, which go to the graph. */
    static int stageOf(Event event) {
        if (event instanceof Event.TopicRow || event instanceof Event.TopicTruncate) {
            return 0;
        }
        return event instanceof Event.Truncate || rowOf(event) != null ? 1 : STAGES;
    }

    /** The table that a change belongs to. */
    static String tableOf(Event change) {
        if (change instanceof Event.TopicRow row) {
            return row.table();
        }
        if (change instanceof Event.TopicTruncate truncate) {
            return truncate.table();
        }
        return change instanceof Event.Truncate truncate
                ? truncate.table()
                : requireNonNull(rowOf(change)).table();
    }

    /** Within its table and stage, what tells the changed row from others. Null for a change that every shard needs. */
    static @Nullable String keyOf(Event change) {
        Event.TableRow row = rowOf(change);
        return row != null ? row.key() : change instanceof Event.TopicRow onTopic ? onTopic.identity() : null;
    }

    /** The event time of a change, or null. */
    static @Nullable Long timeOf(Event change) {
        if (change instanceof Event.TopicRow row) {
            return row.values() == null ? null : row.values().millis();
        }
        Event.TableRow row = rowOf(change);
        return row != null && !row.delete() && row.events().get(0) instanceof Event.Timed timed
                ? Long.valueOf(timed.millis())
                : null;
    }

    /** {@code sink} gets events of later stages. A refusal rejects the record, and must come before any effect. */
    void apply(Event change, Consumer<Event> sink) {
        OfTable ledgers = of(tableOf(change));
        ledgers.apply(change, sink);
        // The row may have expired before it arrived.
        ledgers.expire(stageOf(change), sink);
    }

    /** Tells one stage that the table's watermark has moved. {@code sink} gets events of later stages. */
    void expire(int stage, String table, long watermark, Consumer<Event> sink) {
        of(table).entries(stage).forEach(entries -> entries.setWatermark(watermark));
        of(table).expire(stage, sink);
    }

    void addDurables(Map<String, Durable> tables) {
        byTable.forEach((name, ledgers) -> {
            ledgers.topic().entries().addDurables("topic-ledger", name, tables);
            ledgers.rows().entries().addDurables("ledger", name, tables);
            ledgers.claims().entries().addDurables("claim-ledger", name, tables);
        });
    }

    private OfTable of(String table) {
        OfTable ledgers = byTable.get(table);
        if (ledgers == null) {
            throw Refusal.unknown("table", table, byTable.keySet());
        }
        return ledgers;
    }

    private static Event.@Nullable TableRow rowOf(Event event) {
        if (event instanceof Event.Claim claim) {
            return claim.row();
        }
        return event instanceof Event.RowPart part ? part.row() : event instanceof Event.TableRow row ? row : null;
    }
}
