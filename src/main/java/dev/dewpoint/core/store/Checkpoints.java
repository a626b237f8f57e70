package dev.dewpoint.core.store;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Parallel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Saves a shard's durables at the end of each epoch. Shards finish an epoch at different moments, so each can return to
 * its previous checkpoint until it learns that all have written the new one.
 */
public final class Checkpoints {
    private static final String LATEST = "checkpoint/latest";
    private static final String FORMAT_KEY = "format";
    private static final int FORMAT = 2;

    private final Store store;
    private final Map<String, Journal> journals = new TreeMap<>();
    private final long revision;
    private final boolean rederived;

    /**
     * Fills the empty durables as of {@code epoch}, which is the latest or the one before, and drops any later. The
     * {@code derived} ones stay empty if they were written under another {@code revision}.
     */
    public Checkpoints(
            Store store, Map<String, Durable> durables, Map<String, Durable> derived, long revision, long epoch) {
        this.store = store;
        this.revision = revision;
        long stored = revision;
        store.putNumber(LATEST, epoch);
        Map<String, Journal.Mark> marks = new HashMap<>();
        if (epoch > 0) {
            ByteReader in = new ByteReader(requireNonNull(store.get(key(epoch))));
            stored = in.unsigned();
            while (in.hasMore()) {
                marks.put(in.text(), Journal.Mark.read(in));
            }
        }
        rederived = stored != revision;
        List<Map.Entry<String, Durable>> all = new ArrayList<>(durables.entrySet());
        all.addAll(derived.entrySet());
        ToLongFunction<String> bytes =
                name -> marks.getOrDefault(name, Journal.Mark.EMPTY).bytes();
        // The largest first, so that the cores finish together.
        all.sort(Comparator.comparingLong(entry -> -bytes.applyAsLong(entry.getKey())));
        List<Journal> opened = Parallel.map(all.size(), at -> {
            String name = all.get(at).getKey();
            Journal.Mark mark = marks.getOrDefault(name, Journal.Mark.EMPTY);
            boolean dropped = rederived && derived.containsKey(name);
            return new Journal(
                    all.get(at).getValue(), new Log(store, "table/" + name), dropped ? mark.emptied() : mark);
        });
        IntStream.range(0, all.size()).forEach(at -> journals.put(all.get(at).getKey(), opened.get(at)));
        // What an earlier format stored and this one does not.
        marks.forEach((name, mark) -> {
            if (!journals.containsKey(name)) {
                Log log = new Log(store, "table/" + name);
                log.dropBefore(log.end());
            }
        });
    }

    /** Stamps a new or an older store with this format, and refuses one that a later release has written. */
    public static void checkFormat(Store store) {
        long format = store.getNumber(FORMAT_KEY);
        if (format < FORMAT) {
            store.putNumber(FORMAT_KEY, FORMAT);
        } else if (format != FORMAT) {
            throw new Refusal(
                    "the stored state has the format " + format + ", and this version of Dewpoint reads " + FORMAT);
        }
    }

    /** Whether the derived durables were left empty. */
    public boolean isRederived() {
        return rederived;
    }

    /** What the latest checkpoint takes in the store. */
    public long bytes() {
        return journals.values().stream().mapToLong(Journal::bytes).sum();
    }

    /** The last epoch that this store holds whole; 0 before the first. */
    public static long latest(Store store) {
        return store.getNumber(LATEST);
    }

    /** Lets these durables take the places of those of their names. */
    public void follow(Map<String, Durable> durables) {
        durables.forEach((name, durable) -> requireNonNull(journals.get(name)).follow(durable));
    }

    public void write(long epoch) {
        ByteWriter marks = new ByteWriter().unsigned(revision);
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
