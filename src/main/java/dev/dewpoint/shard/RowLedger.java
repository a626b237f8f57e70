package dev.dewpoint.shard;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.store.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each row of one of the user's tables stands for. A change to a row does not say what it was before,
 * so this is what retracts the edge of an old foreign key, or all of a row that is deleted by its key.
 */
public final class RowLedger extends Table {
    private final Schema schema;
    private final Ids keys = new Ids();
    private final FreeSlots free = new FreeSlots();
    private final Deadlines deadlines = new Deadlines();
    private final ByteWriter buffer = new ByteWriter();

    /** Per slot: the row's origin, and then the deletes that undo it. Slot 0 has the origin of the last truncate. */
    private final List<byte @Nullable []> entries = new ArrayList<>();

    private long bytes;

    public RowLedger(Schema schema) {
        this.schema = schema;
        put(0, "", EventCodec.write(Event.Origin.UNKNOWN, buffer).take());
    }

    /** Gives the nodes, edges and labels that bring the graph up to date with this row. */
    public void apply(Event.TableRow row, Consumer<Event> sink) {
        if (row.origin().overtakenBy(originAt(0))) {
            return;
        }
        List<Event> undoing = new ArrayList<>(row.events().size());
        long deadline = Long.MIN_VALUE;
        for (Event event : row.events()) {
            undoing.add(event.undoing());
            deadline = event.delete() ? deadline : Math.max(deadline, Intake.deadline(schema, event));
        }
        int slot = keys.find(row.key());
        if (slot >= 0) {
            retract(slot, new HashSet<>(undoing), sink);
        }
        if (!row.delete()) {
            EventCodec.write(row.origin(), buffer);
            undoing.forEach(event -> EventCodec.write(event, buffer));
            slot = free.first();
            put(slot, row.key(), buffer.take());
            deadlines.set(slot, 0, deadline);
            row.events().forEach(sink);
        }
    }

    void truncate(Event.Origin origin, Consumer<Event> sink) {
        for (int slot = 1; slot < entries.size(); slot++) {
            if (entries.get(slot) != null && !origin.overtakenBy(originAt(slot))) {
                retract(slot, Set.of(), sink);
            }
        }
        put(0, "", EventCodec.write(origin, buffer).take());
    }

    /** Forgets the rows of which nothing is left in the graph. */
    void expire(long watermark) {
        deadlines.expire(watermark, key -> put((int) key.pair(), "", null));
    }

    Table deadlines() {
        return deadlines;
    }

    private void retract(int slot, Set<Event> staying, Consumer<Event> sink) {
        ByteReader in = new ByteReader(requireNonNull(entries.get(slot)));
        for (EventCodec.readOrigin(in); in.hasMore(); ) {
            Event delete = EventCodec.read(in).undoing();
            if (!staying.contains(delete)) {
                sink.accept(delete);
            }
        }
        put(slot, "", null);
        deadlines.set(slot, 0, Deadlines.NEVER);
    }

    private Event.Origin originAt(int slot) {
        return EventCodec.readOrigin(new ByteReader(requireNonNull(entries.get(slot))));
    }

    private void put(int slot, String key, byte @Nullable [] entry) {
        while (entries.size() <= slot) {
            entries.add(null);
        }
        byte[] old = entries.set(slot, entry);
        bytes += (entry == null ? 0 : entry.length) - (old == null ? 0 : old.length);
        keys.remove(slot);
        if (!key.isEmpty()) {
            keys.put(slot, key);
        }
        free.set(slot, entry != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return entries.size();
    }

    @Override
    protected long liveBytes() {
        return bytes + 16L * entries.size();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        byte[] entry = entries.get(slot);
        out.text(Objects.requireNonNullElse(keys.at(slot), "")).flag(entry != null);
        if (entry != null) {
            out.bytes(entry);
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        put(slot, in.text(), in.flag() ? in.bytes() : null);
    }
}
