package dev.dewpoint.core.sample;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** The bytes of a shard's answer. They lie in pieces that are used again once it is closed, as features run to many megabytes. */
public final class Answer implements AutoCloseable {
    private static final int PIECE_BYTES = 256 << 10;
    private static final BlockingQueue<byte[]> SPARE =
            new ArrayBlockingQueue<>((int) Math.min(1024, Runtime.getRuntime().maxMemory() / 16 / PIECE_BYTES));

    private final List<byte[]> pieces = new ArrayList<>();
    private FloatBuffer floats = FloatBuffer.allocate(0);
    private long size;

    static Answer of(ByteWriter out) {
        Answer answer = new Answer();
        answer.put(out.take());
        return answer;
    }

    /** Reads exactly {@code bytes}. */
    public static Answer read(InputStream in, long bytes) throws IOException {
        Answer answer = new Answer();
        while (answer.size < bytes) {
            int length = (int) Math.min(PIECE_BYTES, bytes - answer.size);
            if (in.readNBytes(answer.current(), 0, length) < length) {
                throw new EOFException();
            }
            answer.size += length;
        }
        return answer;
    }

    public long size() {
        return size;
    }

    /** Good until it is closed. */
    public List<ByteBuffer> slice(long from, long length) {
        List<ByteBuffer> slices = new ArrayList<>(1);
        for (long at = from, end = from + length; at < end; ) {
            int start = (int) (at % PIECE_BYTES);
            int count = (int) Math.min(PIECE_BYTES - start, end - at);
            slices.add(ByteBuffer.wrap(pieces.get((int) (at / PIECE_BYTES)), start, count));
            at += count;
        }
        return slices;
    }

    /** A copy of all from {@code from} on. */
    ByteReader reader(long from) {
        ByteBuffer whole = ByteBuffer.allocate(Math.toIntExact(size - from));
        slice(from, size - from).forEach(whole::put);
        return new ByteReader(whole.array());
    }

    /** Little-endian. Only floats may have come before. */
    void put(float[] values) {
        for (int from = 0, count; from < values.length; from += count) {
            current();
            count = Math.min(values.length - from, floats.remaining());
            floats.put(values, from, count);
            size += (long) Float.BYTES * count;
        }
    }

    void put(byte[] bytes) {
        for (int from = 0, count; from < bytes.length; from += count) {
            int start = (int) (size % PIECE_BYTES);
            count = Math.min(bytes.length - from, PIECE_BYTES - start);
            System.arraycopy(bytes, from, current(), start, count);
            size += count;
        }
    }

    @Override
    public void close() {
        pieces.forEach(piece -> {
            var unused = SPARE.offer(piece);
        });
        pieces.clear();
    }

    /** The piece that the next byte goes to. */
    private byte[] current() {
        if (size == (long) pieces.size() * PIECE_BYTES) {
            byte[] piece = Objects.requireNonNullElseGet(SPARE.poll(), () -> new byte[PIECE_BYTES]);
            pieces.add(piece);
            floats = ByteBuffer.wrap(piece).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        }
        return pieces.get(pieces.size() - 1);
    }
}
