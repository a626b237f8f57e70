package dev.dewpoint.base.io;

import java.util.function.Consumer;

/** Groups a long run of entries into chunks of moderate size. No entry spans two chunks. */
public final class Chunks {
    private static final int CHUNK_BYTES = 384 * 1024;

    private final ByteWriter current = new ByteWriter();
    private final Consumer<byte[]> sink;
    private long flushedBytes;

    public Chunks(Consumer<byte[]> sink) {
        this.sink = sink;
    }

    /** Where to write the next entry. */
    public ByteWriter entry() {
        if (current.size() >= CHUNK_BYTES) {
            flush();
        }
        return current;
    }

    public long bytes() {
        return flushedBytes + current.size();
    }

    public void flush() {
        if (current.size() > 0) {
            flushedBytes += current.size();
            sink.accept(current.take());
        }
    }
}
