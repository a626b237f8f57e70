package dev.dewpoint.core.store;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;

/** A {@link Durable} of one small entry, which every checkpoint writes anew. */
public abstract class Note extends Durable {
    protected abstract void write(ByteWriter out);

    protected abstract void read(ByteReader in);

    @Override
    protected final int keyCount() {
        return 1;
    }

    @Override
    protected final long liveBytes() {
        return 0;
    }

    @Override
    protected final void writeEntry(int key, ByteWriter out) {
        write(out);
    }

    @Override
    protected final void readEntry(int key, ByteReader in) {
        read(in);
    }
}
