package dev.dewpoint.core.store;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Chunks;
import dev.dewpoint.base.math.Bits;

/**
 * The log of one {@link Durable}: its changes, checkpoint after checkpoint. Once the log has outgrown the durable, each
 * checkpoint also rewrites a share of the entries in proportion to its own size. When that sweep has gone round, all
 * that came before it is obsolete. So no small change ever waits for the whole durable to be written.
 */
final class Journal {
    private static final int SLACK_BYTES = 1024;
    private static final int SWEEP_PER_CHANGED_BYTE = 2;

    /**
     * The part of the log that one checkpoint needs, and the state of the sweep there.
     *
     * @param sweepKey the next key to rewrite, or -1 outside a sweep
     */
    record Mark(long start, long end, long bytes, long sweepStart, long bytesBeforeSweep, int sweepKey) {
        static final Mark EMPTY = new Mark(0, 0, 0, 0, 0, -1);

        /** Of an empty durable, whose log goes on from here. */
        Mark emptied() {
            return new Mark(end, end, 0, 0, 0, -1);
        }

        void write(ByteWriter out) {
            out.unsigned(start)
                    .unsigned(end)
                    .unsigned(bytes)
                    .unsigned(sweepStart)
                    .unsigned(bytesBeforeSweep)
                    .signed(sweepKey);
        }

        static Mark read(ByteReader in) {
            return new Mark(
                    in.unsigned(), in.unsigned(), in.unsigned(), in.unsigned(), in.unsigned(), (int) in.signed());
        }
    }

    private Durable durable;
    private final Log log;
    private Mark mark;

    /** Fills the empty {@code durable} as of {@code mark}, and forgets whatever was written later. */
    Journal(Durable durable, Log log, Mark mark) {
        this.durable = durable;
        this.log = log;
        this.mark = mark;
        log.dropFrom(mark.end());
        for (Log.Cursor cursor = log.from(mark.start()); cursor.position() < mark.end(); ) {
            for (ByteReader in = new ByteReader(cursor.next()); in.hasMore(); ) {
                long head = in.unsigned();
                if ((head & 1) == 1) {
                    durable.readPatch((int) (head >> 1), in);
                } else {
                    durable.readEntry((int) (head >> 1), in);
                }
            }
        }
        durable.changedKeys.clear();
        durable.allChanged = false;
        durable.journaled = true;
        durable.finishReading();
    }

    /** Goes on with another durable in place of this one's, and writes all of it at the next checkpoint. */
    void follow(Durable other) {
        if (!other.equals(durable)) {
            durable = other;
            durable.journaled = true;
            durable.changedAll();
        }
    }

    Mark writeChanges() {
        int keys = durable.keyCount();
        int[] changed = Bits.drain(durable.changedKeys);
        boolean whole = durable.allChanged
                || durable instanceof Note
                || changed.length > keys * 0.8
                || durable.patches.bytes() > durable.liveBytes();
        Chunks out = new Chunks(log::append);
        long patchBytes = 0;
        Mark sweep = mark;
        if (whole) {
            sweep = startSweep();
        } else {
            if (mark.sweepKey() < 0 && mark.bytes() > 2 * durable.liveBytes() + SLACK_BYTES) {
                sweep = startSweep();
            }
            durable.patches.flush();
            durable.patchChunks.forEach(log::append);
            patchBytes = durable.patches.bytes();
            for (int key : changed) {
                writeEntry(key, out);
            }
        }
        durable.dropPatches();
        durable.allChanged = false;

        long limit = whole ? Long.MAX_VALUE : out.bytes() + SWEEP_PER_CHANGED_BYTE * (patchBytes + out.bytes());
        int key = sweep.sweepKey();
        while (key >= 0 && key < keys && out.bytes() < limit) {
            writeEntry(key++, out);
        }
        out.flush();
        long bytes = mark.bytes() + patchBytes + out.bytes();
        mark = key >= keys
                ? new Mark(sweep.sweepStart(), log.end(), bytes - sweep.bytesBeforeSweep(), 0, 0, -1)
                : new Mark(mark.start(), log.end(), bytes, sweep.sweepStart(), sweep.bytesBeforeSweep(), key);
        return mark;
    }

    long bytes() {
        return mark.bytes();
    }

    /** Deletes what only earlier checkpoints needed. */
    void dropObsolete() {
        log.dropBefore(mark.start());
    }

    private Mark startSweep() {
        return new Mark(mark.start(), mark.end(), mark.bytes(), log.end(), mark.bytes(), 0);
    }

    private void writeEntry(int key, Chunks out) {
        durable.writeEntry(key, out.entry().unsigned((long) key << 1));
    }
}
