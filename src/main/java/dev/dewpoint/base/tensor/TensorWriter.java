package dev.dewpoint.base.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Tree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Writes a safetensors file as a stream, so that no tensor needs to be held whole. */
public final class TensorWriter {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final List<Entry> entries = new ArrayList<>();

    private record Entry(String name, Dtype dtype, long[] shape, Consumer<Values> filler) {
        long bytes() {
            return Arrays.stream(shape).reduce(dtype.bytes, Math::multiplyExact);
        }
    }

    /** {@code filler} will be asked for exactly the values of {@code shape}, in row-major order. */
    public TensorWriter add(String name, Dtype dtype, Consumer<Values> filler, long... shape) {
        entries.add(new Entry(name, dtype, shape, filler));
        return this;
    }

    /** A matrix with a row of {@code width} floats for each item. */
    public <T> TensorWriter addRows(String name, List<T> items, Function<T, float[]> row, int width) {
        return add(name, Dtype.F32, out -> items.forEach(item -> out.putFloats(row.apply(item))), items.size(), width);
    }

    public TensorWriter addInts(String name, int[] values) {
        return add(name, Dtype.I32, out -> Arrays.stream(values).forEach(out::putInt), values.length);
    }

    public byte[] toBytes(Map<String, String> metadata) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(
                (int) entries.stream().mapToLong(Entry::bytes).sum() + 1024);
        write(metadata, Channels.newChannel(bytes));
        return bytes.toByteArray();
    }

    /** What {@link #write} will write. */
    public long size(Map<String, String> metadata) {
        return Long.BYTES
                + header(metadata).length
                + entries.stream().mapToLong(Entry::bytes).sum();
    }

    public void write(Map<String, String> metadata, WritableByteChannel channel) {
        byte[] header = header(metadata);
        long bytes = header.length + entries.stream().mapToLong(Entry::bytes).sum();
        Values values = new Values(channel, (int) Math.min(BUFFER_BYTES, bytes + 16));
        values.putLong(header.length);
        values.putBytes(header);
        entries.forEach(entry -> entry.filler().accept(values));
        values.flush();
    }

    /** Padded to a multiple of 8 bytes. */
    private byte[] header(Map<String, String> metadata) {
        entries.sort(Comparator.comparing(Entry::dtype));
        Map<String, Object> header = new LinkedHashMap<>();
        header.put("__metadata__", new TreeMap<>(metadata));
        long offset = 0;
        for (Entry entry : entries) {
            List<Long> offsets = List.of(offset, offset + entry.bytes());
            header.put(
                    entry.name(),
                    new TreeMap<>(
                            Map.of("dtype", entry.dtype().name(), "shape", entry.shape(), "data_offsets", offsets)));
            offset += entry.bytes();
        }
        byte[] json = Tree.toJson(header).getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(json, (json.length + 7) & -8);
        Arrays.fill(padded, json.length, padded.length, (byte) ' ');
        return padded;
    }

    /** Takes the values of a tensor. */
    public static final class Values {
        private final WritableByteChannel channel;
        private final ByteBuffer buffer;

        private Values(WritableByteChannel channel, int bufferBytes) {
            this.channel = channel;
            buffer = ByteBuffer.allocate(bufferBytes).order(ByteOrder.LITTLE_ENDIAN);
        }

        public void putLong(long value) {
            room(Long.BYTES).putLong(value);
        }

        public void putInt(int value) {
            room(Integer.BYTES).putInt(value);
        }

        public void putFloat(float value) {
            room(Float.BYTES).putFloat(value);
        }

        public void putBoolean(boolean value) {
            room(1).put((byte) (value ? 1 : 0));
        }

        public void putBytes(byte[] values) {
            putRaw(ByteBuffer.wrap(values));
        }

        /** Bytes that are in the tensor's own form already. Many go out without a copy. */
        public void putRaw(ByteBuffer bytes) {
            if (bytes.remaining() > Math.min(buffer.remaining(), BUFFER_BYTES / 4)) {
                flush();
                send(bytes.duplicate());
            } else {
                buffer.put(bytes.duplicate());
            }
        }

        public void putZeros(long bytes) {
            for (long left = bytes; left > 0; ) {
                int count = (int) Math.min(left, room(1).remaining());
                Arrays.fill(buffer.array(), buffer.position(), buffer.position() + count, (byte) 0);
                buffer.position(buffer.position() + count);
                left -= count;
            }
        }

        public void putAsLongs(int[] values, int count) {
            for (int at = 0; at < count; at++) {
                putLong(values[at]);
            }
        }

        public void putFloats(float[] values) {
            for (int from = 0; from < values.length; ) {
                int count = Math.min(values.length - from, room(Float.BYTES).remaining() / Float.BYTES);
                buffer.asFloatBuffer().put(values, from, count);
                buffer.position(buffer.position() + count * Float.BYTES);
                from += count;
            }
        }

        private ByteBuffer room(int bytes) {
            if (buffer.remaining() < bytes) {
                flush();
            }
            return buffer;
        }

        private void flush() {
            send(buffer.flip());
            buffer.clear();
        }

        private void send(ByteBuffer bytes) {
            try {
                while (bytes.hasRemaining()) {
                    channel.write(bytes);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
