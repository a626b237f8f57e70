package dev.dewpoint.shard;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.Event;
import dev.dewpoint.store.Table;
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

    private final Map<String, RowLedger> byTable = new TreeMap<>();

    Ledgers(Config config) {
        config.tables().forEach(table -> byTable.put(table.name(), new RowLedger(config.schema())));
    }

    /** The stage that takes this event; {@link #STAGES} for a node, an edge or a label, which go to the graph. */
    static int stageOf(Event event) {
        return event instanceof Event.TableRow || event instanceof Event.Truncate ? STAGES - 1 : STAGES;
    }

    /** The table that a change belongs to. */
    static String tableOf(Event change) {
        return change instanceof Event.TableRow row ? row.table() : ((Event.Truncate) change).table();
    }

    /** Within its table and stage, what tells the changed row from others. Null for a change that every shard needs. */
    static @Nullable String keyOf(Event change) {
        return change instanceof Event.TableRow row ? row.key() : null;
    }

    /** The event time of a change, or null. */
    static @Nullable Long timeOf(Event change) {
        return change instanceof Event.TableRow row
                        && !row.events().isEmpty()
                        && row.events().get(0) instanceof Event.Timed timed
                ? Long.valueOf(timed.millis())
                : null;
    }

    /** {@code sink} gets events of later stages. A refusal rejects the record, and must come before any effect. */
    void apply(Event change, Consumer<Event> sink) {
        RowLedger ledger = requireNonNull(byTable.get(tableOf(change)));
        if (change instanceof Event.TableRow row) {
            ledger.apply(row, sink);
        } else {
            ledger.truncate(((Event.Truncate) change).origin(), sink);
        }
    }

    /** Tells one stage that the table's watermark has moved. {@code sink} gets events of later stages. */
    void expire(int stage, String table, long watermark, Consumer<Event> sink) {
        if (stage == STAGES - 1) {
            requireNonNull(byTable.get(table)).expire(watermark);
        }
    }

    void addTables(Map<String, Table> tables) {
        byTable.forEach((name, ledger) -> {
            tables.put("ledger/" + name, ledger);
            tables.put("ledger-deadlines/" + name, ledger.deadlines());
        });
    }
}
