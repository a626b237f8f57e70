package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.state.Blobs;
import dev.dewpoint.core.state.Deadlines;
import dev.dewpoint.core.state.Ids;
import dev.dewpoint.core.state.Slots;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Durable;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a ledger stores: bytes under keys that are not empty, until a deadline or a truncate. */
final class LedgerEntries extends Durable {
    private final Ids keys;
    private final Slots free = new Slots();
    private final Deadlines deadlines = new Deadlines();
    private final ByteWriter buffer = new ByteWriter();

    /** Each starts with its origin. Slot 0 has that of the latest truncate, and then the watermark if there is one. */
    private final Blobs entries;

    private Event.Origin truncated = Event.Origin.UNKNOWN;
    private long watermark = Long.MIN_VALUE;

    LedgerEntries(Space space) {
        keys = new Ids(space);
        entries = new Blobs(space, true);
        saveHeader();
    }

    void addDurables(String name, String table, Map<String, Durable> durables) {
        durables.put(name + "/" + table, this);
        durables.put(name + "-deadlines/" + table, deadlines);
    }

    /** What was put under {@code key}, or null. */
    @Nullable
    ByteReader get(String key) {
        int slot = keys.find(key);
        if (slot < 0) {
            return null;
        }
        ByteReader in = readerAt(slot);
        EventCodec.readOrigin(in);
        return in;
    }

    void put(String key, Event.Origin origin, long deadline, Consumer<ByteWriter> content) {
        content.accept(EventCodec.write(origin, buffer));
        int found = keys.find(key);
        int slot = found < 0 ? free.first() : found;
        set(slot, key, buffer.take());
        deadlines.set(slot, 0, deadline);
    }

    void remove(String key) {
        int slot = keys.find(key);
        if (slot >= 0) {
            set(slot, "", null);
            deadlines.set(slot, 0, Deadlines.NEVER);
        }
    }

    Stream<String> keys() {
        return slots().mapToObj(this::keyAt);
    }

    boolean isTruncated(Event.Origin origin) {
        return origin.precedes(truncated);
    }

    /** Gives {@code remover} the key of each entry that is not known to be later than the truncate. */
    void truncate(Event.Origin origin, Consumer<String> remover) {
        slots().filter(slot -> !origin.precedes(EventCodec.readOrigin(readerAt(slot))))
                .forEach(slot -> remover.accept(keyAt(slot)));
        if (origin.isKnown() && !isTruncated(origin)) {
            truncated = origin;
            saveHeader();
        }
    }

    /** Kept, as a tuple may arrive when it has already expired. */
    void setWatermark(long millis) {
        if (millis != watermark) {
            watermark = millis;
            saveHeader();
        }
    }

    /** Gives {@code remover} the key of each entry whose time has come. */
    void expire(Consumer<String> remover) {
        deadlines.expire(watermark, due -> remover.accept(keyAt((int) due.pair())));
    }

    private IntStream slots() {
        return IntStream.range(1, entries.slots()).filter(entries::has);
    }

    private String keyAt(int slot) {
        return requireNonNull(keys.at(slot));
    }

    private ByteReader readerAt(int slot) {
        return new ByteReader(entries.get(slot));
    }

    private void saveHeader() {
        set(0, "", EventCodec.write(truncated, buffer).signed(watermark).take());
    }

    private void set(int slot, String key, byte @Nullable [] entry) {
        entries.set(slot, entry);
        keys.remove(slot);
        if (!key.isEmpty()) {
            keys.put(slot, key);
        }
        free.set(slot, entry != null);
        changed(slot);
    }

    @Override
    protected int keyCount() {
        return entries.slots();
    }

    @Override
    protected long liveBytes() {
        return entries.bytes() + 12L * entries.slots();
    }

    @Override
    protected void writeEntry(int slot, ByteWriter out) {
        byte[] entry = entries.has(slot) ? entries.get(slot) : null;
        out.text(Objects.requireNonNullElse(keys.at(slot), "")).flag(entry != null);
        if (entry != null) {
            out.bytes(entry);
        }
    }

    @Override
    protected void readEntry(int slot, ByteReader in) {
        set(slot, in.text(), in.flag() ? in.bytes() : null);
        if (slot == 0) {
            ByteReader header = readerAt(0);
            truncated = EventCodec.readOrigin(header);
            watermark = header.hasMore() ? header.signed() : Long.MIN_VALUE;
        }
    }
}
