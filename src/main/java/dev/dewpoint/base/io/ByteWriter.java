package dev.dewpoint.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Builds the compact binary form of stored entries and of messages between shards. Little-endian, with varints. */
public final class ByteWriter {
    private byte[] bytes = new byte[256];
    private int size;

    public int size() {
        return size;
    }

    /** Returns what was written, and starts afresh. */
    public byte[] take() {
        byte[] taken = Arrays.copyOf(bytes, size);
        size = 0;
        return taken;
    }

    public ByteWriter unsigned(long value) {
        reserve(10);
        while ((value & ~0x7FL) != 0) {
            bytes[size++] = (byte) (value | 0x80);
            value >>>= 7;
        }
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteWriter signed(long value) {
        return unsigned((value << 1) ^ (value >> 63));
    }

    public ByteWriter flag(boolean value) {
        return unsigned(value ? 1 : 0);
    }

    public ByteWriter text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public ByteWriter bytes(byte[] value) {
        unsigned(value.length).reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
        return this;
    }

    public ByteWriter floats(float[] values) {
        unsigned(values.length)
                .claim(values.length * Float.BYTES)
                .asFloatBuffer()
                .put(values);
        return this;
    }

    public ByteWriter doubles(double[] values) {
        unsigned(values.length)
                .claim(values.length * Double.BYTES)
                .asDoubleBuffer()
                .put(values);
        return this;
    }

    /** Writes a run whose length the reader knows. */
    public ByteWriter words(int[] values, int from, int count) {
        claim(count * Integer.BYTES).asIntBuffer().put(values, from, count);
        return this;
    }

    /** The first {@code count}, four bytes each, which is quicker than {@link #indices}. */
    public ByteWriter ints(int[] values, int count) {
        return unsigned(count).words(values, 0, count);
    }

    public ByteWriter indices(int[] values) {
        unsigned(values.length);
        for (int value : values) {
            unsigned(value);
        }
        return this;
    }

    private ByteBuffer claim(int length) {
        reserve(length);
        size += length;
        return ByteBuffer.wrap(bytes, size - length, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void reserve(int length) {
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length * 2));
        }
    }
}
