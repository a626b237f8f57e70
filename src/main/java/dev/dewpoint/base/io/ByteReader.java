package dev.dewpoint.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads what {@link ByteWriter} wrote. */
public final class ByteReader {
    private final byte[] bytes;
    private int position;

    public ByteReader(byte[] bytes) {
        this.bytes = bytes;
    }

    public int position() {
        return position;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public long unsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public int index() {
        return (int) unsigned();
    }

    public long signed() {
        long folded = unsigned();
        return (folded >>> 1) ^ -(folded & 1);
    }

    public boolean flag() {
        return unsigned() != 0;
    }

    public String text() {
        int length = index();
        position += length;
        return new String(bytes, position - length, length, UTF_8);
    }

    public byte[] bytes() {
        int length = index();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    public float[] floats() {
        float[] values = new float[index()];
        claim(values.length * Float.BYTES).asFloatBuffer().get(values);
        return values;
    }

    public double[] doubles() {
        double[] values = new double[index()];
        claim(values.length * Double.BYTES).asDoubleBuffer().get(values);
        return values;
    }

    public void words(int[] into, int from, int count) {
        claim(count * Integer.BYTES).asIntBuffer().get(into, from, count);
    }

    public int[] ints() {
        int[] values = new int[index()];
        words(values, 0, values.length);
        return values;
    }

    public int[] indices() {
        int[] values = new int[index()];
        for (int i = 0; i < values.length; i++) {
            values[i] = index();
        }
        return values;
    }

    private ByteBuffer claim(int length) {
        position += length;
        return ByteBuffer.wrap(bytes, position - length, length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
