package dev.dewpoint.core.store;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Fragments;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of chunks in a {@link Store}, kept as numbered {@link Fragments}. Every read is by key, because range
 * scans slow down among deleted keys. One instance may append while another reads and drops the oldest.
 */
public final class Log {
    private static final int MIN_READ_AHEAD = 16;
    private static final int MAX_READ_AHEAD = 128;

    private final Store store;
    private final String name;
    private long first;
    private long end;

    public Log(Store store, String name) {
        this.store = store;
        this.name = name;
        first = store.getNumber(name + "/first");
        end = store.getNumber(name + "/end");
    }

    public long end() {
        return end;
    }

    public void append(byte[] chunk) {
        Fragments.split(chunk).forEach(this::appendPiece);
    }

    public void appendPiece(byte[] piece) {
        store.put(key(end++), piece);
        store.putNumber(name + "/end", end);
    }

    public void dropBefore(long position) {
        if (first < position) {
            while (first < position) {
                store.put(key(first++), null);
            }
            store.putNumber(name + "/first", first);
        }
    }

    public void dropFrom(long position) {
        if (end > position) {
            while (end > position) {
                store.put(key(--end), null);
            }
            store.putNumber(name + "/end", end);
        }
    }

    public Cursor from(long position) {
        return new Cursor(position);
    }

    private String key(long position) {
        return name + "/" + position;
    }

    /** Reads chunks in order. */
    public final class Cursor {
        private final Deque<byte[]> ahead = new ArrayDeque<>();
        private long position;
        private int readAhead = MIN_READ_AHEAD;

        /** What follows {@link #ahead}, once it has been asked for. */
        private @Nullable Supplier<List<byte @Nullable []>> coming;

        private Cursor(long position) {
            this.position = position;
        }

        public long position() {
            return position;
        }

        /** The next chunk, which must exist. */
        public byte[] next() {
            Fragments fragments = new Fragments();
            byte[] chunk = null;
            while (chunk == null) {
                if (ahead.isEmpty()) {
                    refill();
                }
                chunk = fragments.join(requireNonNull(ahead.poll(), () -> "the store lacks " + key(position)));
                position++;
            }
            return chunk;
        }

        private void refill() {
            List<byte @Nullable []> pieces = (coming == null ? fetch(position) : coming).get();
            pieces.stream().takeWhile(Objects::nonNull).forEach(ahead::add);
            if (ahead.isEmpty() && coming != null) {
                // It was asked for before it had been written.
                coming = null;
                refill();
                return;
            }
            // Each read waits for the host, so small pieces are fetched more at a time.
            readAhead = ahead.stream().allMatch(piece -> piece.length < 32 * 1024) ? MAX_READ_AHEAD : MIN_READ_AHEAD;
            coming = ahead.size() == pieces.size() ? fetch(position + ahead.size()) : null;
        }

        private Supplier<List<byte @Nullable []>> fetch(long from) {
            return store.fetch(LongStream.range(from, from + readAhead)
                    .mapToObj(Log.this::key)
                    .toList());
        }
    }
}
