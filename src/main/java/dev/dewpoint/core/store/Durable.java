package dev.dewpoint.core.store;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Chunks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Heap state under dense int keys that a {@link Journal} keeps durable. A subclass reports a changed key, whose whole
 * entry is then written at the next checkpoint, or it describes a small change to a large entry in a patch.
 */
public abstract class Durable {
    final BitSet changedKeys = new BitSet();
    final List<byte[]> patchChunks = new ArrayList<>();
    Chunks patches = new Chunks(patchChunks::add);
    boolean journaled;
    boolean allChanged;

    /** One more than the highest key. */
    protected abstract int keyCount();

    /** Roughly how many bytes all entries take when written. */
    protected abstract long liveBytes();

    protected abstract void writeEntry(int key, ByteWriter out);

    protected abstract void readEntry(int key, ByteReader in);

    /** The entry may be incomplete here; a whole one then follows and replaces it. */
    protected void readPatch(int key, ByteReader in) {
        throw new IllegalStateException(getClass() + " writes no patches");
    }

    /** Called once all has been read. What it changes is written at the next checkpoint. */
    protected void finishReading() {}

    protected final void changed(int key) {
        changedKeys.set(key);
    }

    protected final void changedAll() {
        allChanged = true;
        dropPatches();
    }

    /** Where to describe a change to one entry, or null where nothing needs that. */
    protected final @Nullable ByteWriter patch(int key) {
        if (!journaled || allChanged) {
            return null;
        }
        return patches.entry().unsigned((long) key << 1 | 1);
    }

    final void dropPatches() {
        patchChunks.clear();
        patches = new Chunks(patchChunks::add);
    }
}
