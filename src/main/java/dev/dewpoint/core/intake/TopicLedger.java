package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.TupleValues;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.state.Space;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the tuples of a table's topic by their record keys: which key each has in the mapping, and its values, which
 * stand in for those that an update leaves out. It passes whole tuples on by the mapping's key.
 */
final class TopicLedger {
    /** Per identity: a {@link Holder}, the large columns, and the values. */
    private final LedgerEntries entries;

    private final TableSpec table;
    private final TupleAssembler assembler;
    private final TupleWindows windows;

    /** Where the next stage has a tuple; nowhere if {@code key} is empty. */
    private record Holder(String key, boolean shared) {
        static Holder read(ByteReader in) {
            return new Holder(in.text(), in.flag());
        }
    }

    TopicLedger(TableSpec table, Config config, TupleWindows windows, Space space) {
        entries = new LedgerEntries(space);
        this.table = table;
        this.windows = windows;
        assembler = new TupleAssembler(table, config);
    }

    LedgerEntries entries() {
        return entries;
    }

    void apply(Event.TopicTuple change, Consumer<Event> sink) {
        if (entries.isTruncated(change.origin())) {
            return;
        }
        ByteReader stored = entries.get(change.identity());
        Holder former = stored == null ? new Holder(change.formerKey(), change.sharesKey()) : Holder.read(stored);
        if (change.values() == null) {
            entries.remove(change.identity());
            release(change.identity(), former, sink);
            return;
        }
        BitSet wereLarge = stored == null ? new BitSet() : BitSet.valueOf(stored.bytes());
        TupleValues values =
                completed(change.values(), stored, change.omissions().unchanged(wereLarge));
        String key = assembler.keyOf(values.ids());
        Event.TableTuple tuple = key == null ? null : assembler.assemble(key, values, change.origin());
        Holder holder = new Holder(key == null ? "" : key, change.sharesKey());
        long deadline = tuple == null || tuple.delete()
                ? windows.deadline(List.of(), values.millis())
                : windows.deadline(tuple);
        entries.put(
                change.identity(),
                change.origin(),
                deadline,
                out -> values.write(out.text(holder.key())
                        .flag(holder.shared())
                        .bytes(change.omissions().largeAfter(wereLarge).toByteArray())));
        if (!former.equals(holder)) {
            release(change.identity(), former, sink);
        }
        if (tuple != null) {
            sink.accept(holder.shared() ? new Event.Claim(change.identity(), tuple) : tuple);
        }
    }

    void truncate(Event.Origin origin, Consumer<Event> sink) {
        entries.truncate(origin, identity -> {
            release(identity, Holder.read(requireNonNull(entries.get(identity))), sink);
            entries.remove(identity);
        });
    }

    /** The next stage has the same deadlines, and needs no word of it. */
    void expire() {
        entries.expire(entries::remove);
    }

    private TupleValues completed(TupleValues given, @Nullable ByteReader stored, BitSet unchanged) {
        if (unchanged.isEmpty()) {
            return given;
        }
        if (stored == null) {
            throw TupleAssembler.lacksValue(table.neededColumns().get(unchanged.nextSetBit(0)));
        }
        return assembler.completed(given, TupleValues.read(stored), unchanged);
    }

    private void release(String identity, Holder holder, Consumer<Event> sink) {
        if (!holder.key().isEmpty()) {
            Event.TableTuple none = new Event.TableTuple(table.name(), holder.key(), Event.Origin.UNKNOWN, List.of());
            sink.accept(holder.shared() ? new Event.Claim(identity, none) : none);
        }
    }
}
