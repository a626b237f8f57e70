package dev.dewpoint.base.text;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Reads a large text file in blocks of whole lines, which the cores parse side by side and hand on in order. */
public final class Lines {
    /** Stops at the first bad line. */
    public static final Consumer<Refusal> FAIL = refusal -> {
        throw refusal;
    };

    public static final int MAX_LINE_BYTES = 64 << 20;

    private static final int BLOCK_BYTES = 1 << 20;
    private static final int BLOCKS_AT_ONCE = 8;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private final String name;
    private final InputStream in;
    private byte[] rest = {};
    private boolean ended;
    private long bytesRead;
    private long linesRead;

    /** Parses the lines of one block, and keeps what comes of them. */
    public interface Parser {
        /** Comes first, with the whole block and the position of its first byte in the text. */
        default void start(long position, byte[] bytes, int length) {}

        /** A line that is not blank, without its ending. Throws a {@link Refusal} where it is bad. */
        void line(byte[] bytes, int from, int to);
    }

    private record Block(long position, byte[] bytes, int length) {}

    private record Fault(int line, Refusal refusal) {}

    private record Parsed<P>(P parser, int lines, List<Fault> faults) {}

    public Lines(String name, InputStream in) {
        this.name = name;
        this.in = in;
    }

    /** Of a file, which may be gzipped. */
    public static <P extends Parser> void read(
            Path path,
            Supplier<P> parsers,
            Consumer<P> results,
            Consumer<Refusal> badLines,
            String task,
            Progress progress) {
        try (TextFile file = new TextFile(path)) {
            new Lines(path.toString(), file.bytes())
                    .read(parsers, results, badLines, done -> file.report(task, progress));
        } catch (IOException e) {
            throw TextFile.refusal(e).at(path);
        }
    }

    /** {@code badLines} gets each refusal with its line, and may throw it. {@code progress} gets the bytes read. */
    public <P extends Parser> void read(
            Supplier<P> parsers, Consumer<P> results, Consumer<Refusal> badLines, LongConsumer progress)
            throws IOException {
        while (!ended) {
            List<Block> blocks = new ArrayList<>();
            // A pipe that has nothing more for now does not hold back what has come.
            do {
                blocks.add(nextBlock());
            } while (!ended
                    && blocks.size() < BLOCKS_AT_ONCE
                    && blocks.get(blocks.size() - 1).length() > BLOCK_BYTES / 2);
            for (Parsed<P> parsed : Parallel.map(blocks.size(), at -> parse(blocks.get(at), parsers.get()))) {
                parsed.faults()
                        .forEach(fault ->
                                badLines.accept(fault.refusal().at(name + ", line " + (linesRead + fault.line()))));
                linesRead += parsed.lines();
                results.accept(parsed.parser());
            }
            progress.accept(bytesRead);
        }
    }

    private Block nextBlock() throws IOException {
        byte[] bytes = Arrays.copyOf(rest, rest.length + BLOCK_BYTES);
        int length = rest.length;
        int end = 0;
        while (!ended && (end == 0 || (length < bytes.length && in.available() > 0))) {
            if (length == bytes.length) {
                if (length > MAX_LINE_BYTES) {
                    throw new Refusal("has a line of more than " + (MAX_LINE_BYTES >> 20) + " MiB, after line "
                                    + linesRead)
                            .at(name);
                }
                bytes = Arrays.copyOf(bytes, Math.min(2 * length, MAX_LINE_BYTES + 1));
            }
            int count = in.read(bytes, length, bytes.length - length);
            ended = count < 0;
            for (int at = length + count; at > length && at > end; at--) {
                end = bytes[at - 1] == '\n' ? at : end;
            }
            length += Math.max(0, count);
        }
        end = ended ? length : end;
        rest = Arrays.copyOfRange(bytes, end, length);
        bytesRead += end;
        return new Block(bytesRead - end, bytes, end);
    }

    private static <P extends Parser> Parsed<P> parse(Block block, P parser) {
        byte[] bytes = block.bytes();
        List<Fault> faults = new ArrayList<>();
        int lines = 0;
        parser.start(block.position(), bytes, block.length());
        for (int next = 0; next < block.length(); next++) {
            int from = next;
            next = indexOf(bytes, (byte) '\n', from, block.length());
            int to = next > from && bytes[next - 1] == '\r' ? next - 1 : next;
            lines++;
            // A byte-order mark, as Windows editors save it.
            if (to - from >= 3
                    && bytes[from] == (byte) 0xEF
                    && bytes[from + 1] == (byte) 0xBB
                    && bytes[from + 2] == (byte) 0xBF) {
                from += 3;
            }
            if (!isBlank(bytes, from, to)) {
                try {
                    parser.line(bytes, from, to);
                } catch (Refusal e) {
                    faults.add(new Fault(lines, e));
                }
            }
        }
        return new Parsed<>(parser, lines, faults);
    }

    /** The position of {@code wanted}, or {@code to}. */
    public static int indexOf(byte[] bytes, byte wanted, int from, int to) {
        int at = from;
        // Eight bytes at a time: only a zero byte sets its top bit by the subtraction while it had none before.
        for (long pattern = ONES * (wanted & 0xFF); at <= to - Long.BYTES; at += Long.BYTES) {
            long differences = (long) WORDS.get(bytes, at) ^ pattern;
            long matches = (differences - ONES) & ~differences & (ONES << 7);
            if (matches != 0) {
                return at + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
            }
        }
        for (; at < to; at++) {
            if (bytes[at] == wanted) {
                return at;
            }
        }
        return to;
    }

    private static boolean isBlank(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == ' ' || bytes[at] == '\t' || bytes[at] == '\r')) {
            at++;
        }
        return at == to;
    }
}
