package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.snapshot.Figures;
import java.util.List;

/**
 * Reads what {@link EventBatch} wrote for one shard. A batch is a series of runs, each of neighbouring records with one
 * Kafka timestamp. A run has entries, each with the gap to the offset of the one before.
 */
final class Batch {
    /** What a record says that it is, for the figures. */
    static final List<String> KINDS = List.of("node", "edge", "label", "row", "unknown");

    /** A batch of format 1 starts with its end offset, which is never this. */
    static final int FORMAT_2 = 0;

    static final int TYPE_BITS = 2;
    static final int EVENT = 0;
    static final int TALLY = 1;
    static final int TICK = 2;
    static final int TABLE_TICK = 3;

    final long nextOffset;
    final Vocabulary vocabulary;

    // Of the run that is next.
    long stamp;
    long lastOffset;
    private long firstOffset;

    private final ByteReader in;
    private final boolean format1;
    private boolean hasRun;
    private long tickMillis;

    interface Reader {
        void event(long offset, Event event);

        /** {@code source} is as {@link Clocks#sourceOf} gives it. */
        void tick(long offset, int source, long millis);

        void tick(long offset, String table, long millis);

        /** In format 1, the latest times of a batch, whatever their sources. */
        void tickAll(long millis);

        /** {@code code} is twice the position of its kind, plus 1 if it was rejected. */
        void tally(int code);

        void tally(Figures counts);
    }

    Batch(byte[] bytes) {
        in = new ByteReader(bytes);
        long first = in.unsigned();
        format1 = first != FORMAT_2;
        if (format1) {
            nextOffset = first;
            vocabulary = Vocabulary.UNKNOWN;
            stamp = in.unsigned();
            lastOffset = nextOffset - 1;
            hasRun = true;
        } else {
            nextOffset = in.unsigned();
            vocabulary = Vocabulary.read(in);
            in.index();
            findRun();
        }
    }

    boolean hasRun() {
        return hasRun;
    }

    /** Gives the entries of the next run from {@code fromOffset} on. Records that were read twice lie before that. */
    void readRun(long fromOffset, Reader reader) {
        if (format1) {
            readFormat1(reader);
            return;
        }
        long offset = firstOffset;
        for (int end = in.index() + in.position(); in.position() < end; ) {
            long head = in.unsigned();
            offset += head >>> TYPE_BITS;
            readEntry((int) head & ((1 << TYPE_BITS) - 1), offset, offset >= fromOffset, reader);
        }
        findRun();
    }

    private void readEntry(int type, long offset, boolean wanted, Reader reader) {
        if (type == EVENT) {
            Event event = EventCodec.read(in);
            if (wanted) {
                reader.event(offset, event);
            }
        } else if (type == TALLY) {
            int code = in.index();
            if (wanted) {
                reader.tally(code);
            }
        } else {
            tickMillis += in.signed();
            String table = type == TABLE_TICK ? in.text() : null;
            int source = type == TICK ? in.index() : 0;
            if (wanted && table != null) {
                reader.tick(offset, table, tickMillis);
            } else if (wanted) {
                reader.tick(offset, source, tickMillis);
            }
        }
    }

    private void findRun() {
        hasRun = in.hasMore();
        if (hasRun) {
            firstOffset = lastOffset + in.unsigned();
            lastOffset = firstOffset + in.unsigned();
            stamp += in.signed();
        }
    }

    /** It has no offsets or timestamps of its records, so it is one run. */
    private void readFormat1(Reader reader) {
        Figures counts = new Figures();
        counts.add(in);
        reader.tally(counts);
        in.index();
        in.unsigned();
        for (int left = in.index(); left > 0; left--) {
            tickMillis += in.signed();
            reader.tickAll(tickMillis);
        }
        for (in.index(); in.hasMore(); ) {
            reader.event(lastOffset, EventCodec.read(in));
        }
        hasRun = false;
    }
}
