package dev.dewpoint.store;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Saves a shard's tables at the end of each epoch. Shards finish an epoch at different moments, so each can return to
 * its previous checkpoint until it learns that all have written the new one.
 */
public final class Checkpoints {
    private static final String LATEST = "checkpoint/latest";

    private final Store store;
    private final Map<String, Journal> journals = new LinkedHashMap<>();

    /** Fills the empty {@code tables} as of {@code epoch}, which is the latest or the one before, and drops any later. */
    public Checkpoints(Store store, Map<String, Table> tables, long epoch) {
        this.store = store;
        store.putNumber(LATEST, epoch);
        Map<String, Journal.Mark> marks = new HashMap<>();
        if (epoch > 0) {
            for (ByteReader in = new ByteReader(requireNonNull(store.get(key(epoch)))); in.hasMore(); ) {
                marks.put(in.text(), Journal.Mark.read(in));
            }
        }
        tables.forEach((name, table) -> {
            Log log = new Log(store, "table/" + name);
            journals.put(name, new Journal(table, log, marks.getOrDefault(name, Journal.Mark.EMPTY)));
        });
    }

    /** The last epoch that this store holds whole; 0 before the first. */
    public static long latest(Store store) {
        return store.getNumber(LATEST);
    }

    public void write(long epoch) {
        ByteWriter marks = new ByteWriter();
        journals.forEach((name, journal) -> journal.writeChanges().write(marks.text(name)));
        store.put(key(epoch), marks.take());
        store.putNumber(LATEST, epoch);
    }

    /** To be called once every shard has written the latest checkpoint. */
    public void dropPrevious() {
        journals.values().forEach(Journal::dropObsolete);
    }

    private static String key(long epoch) {
        return "checkpoint/" + epoch % 2;
    }
}
