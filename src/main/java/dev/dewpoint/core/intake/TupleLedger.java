package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.core.state.Space;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Remembers what each key of one of the user's tables stands for, where a key has one tuple. A change does not say what
 * the tuple was before, so this is what retracts the edge of an old foreign key, or all of a tuple that is deleted.
 */
final class TupleLedger {
    /** Each has the deletes that undo its tuple. */
    private final LedgerEntries entries;

    private final TupleWindows windows;

    TupleLedger(TupleWindows windows, Space space) {
        entries = new LedgerEntries(space);
        this.windows = windows;
    }

    LedgerEntries entries() {
        return entries;
    }

    /** Gives the nodes, edges and labels that bring the graph up to date with this tuple. */
    void apply(Event.TableTuple tuple, Consumer<Event> sink) {
        List<Event> undoing = new ArrayList<>(tuple.events());
        undoing.replaceAll(Event::undoing);
        if (entries.get(tuple.key()) != null) {
            Set<Event> staying = new HashSet<>(undoing);
            remove(tuple.key(), delete -> !staying.contains(delete), sink);
        }
        if (!tuple.delete()) {
            put(tuple, undoing, windows.deadline(tuple), sink);
        }
    }

    /** A part without its tuple is what compaction has left of one that was deleted or replaced. */
    void extend(Event.TableTuple part, Consumer<Event> sink) {
        ByteReader stored = entries.get(part.key());
        if (stored == null || part.delete()) {
            return;
        }
        List<Event> undoing = EventCodec.readAll(stored);
        part.events().forEach(event -> undoing.add(event.undoing()));
        put(part, undoing, windows.deadline(undoing, Ledgers.timeOf(part)), sink);
    }

    void remove(String key, Consumer<Event> sink) {
        remove(key, delete -> true, sink);
    }

    void truncate(Event.Origin origin, Consumer<Event> sink) {
        entries.truncate(origin, key -> remove(key, sink));
    }

    /** Forgets the tuples that have expired, and retracts those of their events that have no window to end them. */
    void expire(Consumer<Event> sink) {
        entries.expire(key -> remove(key, delete -> !windows.isWindowed(delete), sink));
    }

    private void put(Event.TableTuple tuple, List<Event> undoing, long deadline, Consumer<Event> sink) {
        entries.put(
                tuple.key(), tuple.origin(), deadline, out -> undoing.forEach(delete -> EventCodec.write(delete, out)));
        tuple.events().forEach(sink);
    }

    private void remove(String key, Predicate<Event> retracted, Consumer<Event> sink) {
        ByteReader stored = entries.get(key);
        if (stored != null) {
            entries.remove(key);
            EventCodec.readAll(stored).stream()
                    .map(Event::undoing)
                    .filter(retracted)
                    .forEach(sink);
        }
    }
}
