package dev.dewpoint.base.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a safetensors file piece by piece, from any number of threads, once its header has been checked. */
public final class TensorReader {
    /** Room for the most classes that a schema may have, and quick to parse. */
    private static final int MAX_HEADER_BYTES = 16 << 20;

    private static final int BLOCK_BYTES = 256 * 1024;
    private static final ThreadLocal<ByteBuffer> BLOCKS =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BLOCK_BYTES));

    private static final int LINE_BYTES = 64;
    private static final int TOUCHED_BYTES = 512;
    private static final int WINDOW_SHIFT = 30;
    private static final String NOT_WHOLE = "is cut short, or is not a safetensors file";

    private final Source source;
    private final Source mappedSource;
    private final Tree header;
    private final long dataStart;
    private final long size;

    private interface Source {
        /** Returns at least some of the bytes {@code [position, position + length)}; all, up to a block. */
        ByteBuffer read(long position, int length);
    }

    private TensorReader(Source source, Source mappedSource, long size) {
        this.mappedSource = mappedSource;
        this.source = source;
        this.size = size;
        long headerBytes = size < Long.BYTES ? -1 : source.read(0, Long.BYTES).getLong();
        if (headerBytes < 0 || headerBytes > size - Long.BYTES) {
            throw new Refusal(NOT_WHOLE);
        }
        checkLimit(headerBytes);
        ByteBuffer json = ByteBuffer.allocate((int) headerBytes);
        while (json.hasRemaining()) {
            json.put(source.read((long) Long.BYTES + json.position(), json.remaining()));
        }
        header = Tree.parseJson(new String(json.array(), UTF_8));
        dataStart = Long.BYTES + headerBytes;
    }

    public static TensorReader of(byte[] bytes) {
        Source source = (position, length) ->
                ByteBuffer.wrap(bytes, (int) position, length).order(ByteOrder.LITTLE_ENDIAN);
        return new TensorReader(source, source, bytes.length);
    }

    public static TensorReader of(FileChannel channel) throws IOException {
        long size = channel.size();
        // A buffer holds less than a large file. The windows overlap by a block, so no read spans two.
        ByteBuffer[] windows = new ByteBuffer[(int) (size >> WINDOW_SHIFT) + 1];
        for (int window = 0; window < windows.length; window++) {
            long start = (long) window << WINDOW_SHIFT;
            windows[window] = channel.map(
                    FileChannel.MapMode.READ_ONLY, start, Math.min(size - start, (1L << WINDOW_SHIFT) + BLOCK_BYTES));
        }
        Source mapped = (position, length) -> windows[(int) (position >> WINDOW_SHIFT)]
                .slice((int) position & ((1 << WINDOW_SHIFT) - 1), length)
                .order(ByteOrder.LITTLE_ENDIAN);
        return new TensorReader((position, length) -> readBlock(channel, position, length), mapped, size);
    }

    /** Takes all that comes before the values off a stream. A reader of just that has the names and the metadata. */
    public static byte[] head(InputStream in) throws IOException {
        byte[] length = Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES);
        long headerBytes =
                ByteBuffer.wrap(length).order(ByteOrder.LITTLE_ENDIAN).getLong();
        if (headerBytes <= 0 || headerBytes > Integer.MAX_VALUE) {
            throw new Refusal(NOT_WHOLE);
        }
        checkLimit(headerBytes);
        byte[] head = Arrays.copyOf(length, Long.BYTES + (int) headerBytes);
        if (in.readNBytes(head, Long.BYTES, (int) headerBytes) < headerBytes) {
            throw new Refusal(NOT_WHOLE);
        }
        return head;
    }

    /** How long the file is, by its header. */
    public long statedBytes() {
        return dataStart
                + names().stream()
                        .flatMap(name -> header.get(name).get("data_offsets").list().stream())
                        .mapToLong(Tree::count)
                        .max()
                        .orElse(0);
    }

    public Tree metadata() {
        return header.get("__metadata__");
    }

    public Set<String> names() {
        Set<String> names = new TreeSet<>(header.children().keySet());
        names.remove("__metadata__");
        return names;
    }

    public boolean has(String name) {
        return !header.get(name).isAbsent();
    }

    /** The tensor {@code name}, which must have one of the {@code allowed} types. */
    public Tensor get(String name, Dtype... allowed) {
        Tree entry = header.get(name);
        if (entry.isAbsent()) {
            throw entry.refusal("the file lacks this tensor");
        }
        Dtype dtype = Arrays.stream(allowed)
                .filter(type -> type.name().equals(entry.get("dtype").text()))
                .findAny()
                .orElseThrow(() -> entry.get("dtype")
                        .expected(Arrays.stream(allowed).map(Dtype::name).collect(Collectors.joining(" or "))));
        int[] shape = entry.get("shape").list().stream()
                .mapToInt(side -> (int) side.whole(0, Integer.MAX_VALUE - 16))
                .toArray();
        long[] offsets =
                entry.get("data_offsets").list().stream().mapToLong(Tree::count).toArray();
        double bytes = Arrays.stream(shape).asDoubleStream().reduce(dtype.bytes, (a, b) -> a * b);
        if (offsets.length != 2 || (double) (offsets[1] - offsets[0]) != bytes) {
            throw entry.refusal("its offsets do not match its shape");
        }
        if (offsets[1] > size - dataStart) {
            throw entry.refusal("the file ends before this tensor does");
        }
        return new Tensor(name, dtype, shape, dataStart + offsets[0], source);
    }

    private static void checkLimit(long headerBytes) {
        if (headerBytes > MAX_HEADER_BYTES) {
            throw new Refusal(
                    "has a header of " + headerBytes + " bytes, and the limit is " + (MAX_HEADER_BYTES >> 20) + " MiB");
        }
    }

    private static ByteBuffer readBlock(FileChannel channel, long position, int length) {
        ByteBuffer block = BLOCKS.get().clear().limit(Math.min(length, BLOCK_BYTES));
        try {
            while (block.hasRemaining()) {
                if (channel.read(block, position + block.position()) < 0) {
                    throw new Refusal("the file shrank while it was being read");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return block.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Positions count values in row-major order. */
    public final class Tensor {
        private final String name;
        private final Dtype dtype;
        private final int[] shape;
        private final long start;
        private final Source bytes;
        /** Without somewhere to put what they read, the compiler would drop the loads of {@link #touchRows}. */
        private int touched;

        private Tensor(String name, Dtype dtype, int[] shape, long start, Source bytes) {
            this.bytes = bytes;
            this.name = name;
            this.dtype = dtype;
            this.shape = shape;
            this.start = start;
        }

        /** The same tensor for reading in any order, which stays readable once the file is closed. */
        public Tensor mapped() {
            return new Tensor(name, dtype, shape, start, mappedSource);
        }

        /** Pulls the starts of {@code rows[from..to)} of a mapped matrix into the cache, with the misses overlapping. */
        public void touchRows(int[] rows, int from, int to) {
            ByteBuffer[] starts = new ByteBuffer[to - from];
            Arrays.setAll(starts, at -> block((long) rows[from + at] * shape[1], shape[1]));
            int sum = 0;
            for (int place = 0; place < Math.min(TOUCHED_BYTES, shape[1] * dtype.bytes); place += LINE_BYTES) {
                for (ByteBuffer row : starts) {
                    sum += row.get(place);
                }
            }
            touched += sum;
        }

        public int rank() {
            return shape.length;
        }

        public int side(int axis) {
            return shape[axis];
        }

        /** Refuses any other shape; a side of -1 may have any length. */
        public Tensor shaped(int... sides) {
            if (sides.length != shape.length
                    || IntStream.range(0, sides.length)
                            .anyMatch(axis -> sides[axis] >= 0 && sides[axis] != shape[axis])) {
                throw refusal("has the shape " + Arrays.toString(shape) + "; expected "
                        + Arrays.toString(sides).replace("-1", "any"));
            }
            return this;
        }

        public Refusal refusal(String cause) {
            return new Refusal(cause).at(name);
        }

        public void readFloats(long position, float[] into, int count) {
            for (int done = 0; done < count; ) {
                ByteBuffer block = block(position + done, count - done);
                if (dtype == Dtype.F32) {
                    int length = block.remaining() / Float.BYTES;
                    block.asFloatBuffer().get(into, done, length);
                    done += length;
                } else {
                    while (block.hasRemaining()) {
                        into[done++] = dtype == Dtype.F64 ? (float) block.getDouble() : (float) nextInteger(block);
                    }
                }
            }
        }

        /** Reads integers or booleans, and refuses any outside {@code [least, most]}. */
        public int[] readInts(long position, int count, int least, int most) {
            int[] values = new int[count];
            for (int done = 0; done < count; ) {
                for (ByteBuffer block = block(position + done, count - done); block.hasRemaining(); done++) {
                    long value = nextInteger(block);
                    if (value < least || value > most) {
                        throw refusal("has " + value + " at position " + done + "; expected " + least + " to " + most);
                    }
                    values[done] = (int) value;
                }
            }
            return values;
        }

        /** Up to a block of values as they are stored, good until the next read. */
        public ByteBuffer readBytes(long position, int count) {
            return block(position, count);
        }

        /** All of a tensor with one axis. */
        public int[] readInts() {
            return readInts(0, shaped(-1).side(0), Integer.MIN_VALUE, Integer.MAX_VALUE);
        }

        private long nextInteger(ByteBuffer block) {
            return dtype == Dtype.I64 ? block.getLong() : dtype == Dtype.I32 ? block.getInt() : block.get() & 0xFF;
        }

        private ByteBuffer block(long position, int count) {
            return bytes.read(start + position * dtype.bytes, Math.min(count, BLOCK_BYTES / dtype.bytes) * dtype.bytes);
        }
    }
}
