package dev.dewpoint.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** A list of ints that grows in a file, not on the heap. */
final class Spool {
    private static final int BLOCK_BYTES = 1 << 20;

    private final Path file;
    private final ByteBuffer tail = ByteBuffer.allocate(BLOCK_BYTES);
    private long size;

    private Spool(Path file) {
        this.file = file;
    }

    static List<Spool> several(Path folder, int count) throws IOException {
        List<Spool> spools = new ArrayList<>();
        while (spools.size() < count) {
            spools.add(new Spool(Files.createTempFile(folder, "spool", "")));
        }
        return spools;
    }

    long size() {
        return size;
    }

    void add(int value) {
        size++;
        if (!tail.putInt(value).hasRemaining()) {
            try {
                Files.write(file, tail.clear().array(), StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void forEach(IntConsumer sink) {
        try (InputStream in = Files.newInputStream(file)) {
            for (byte[] block = new byte[BLOCK_BYTES]; in.readNBytes(block, 0, BLOCK_BYTES) > 0; ) {
                drain(ByteBuffer.wrap(block), sink);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        drain(tail.duplicate().flip(), sink);
    }

    private static void drain(ByteBuffer block, IntConsumer sink) {
        while (block.hasRemaining()) {
            sink.accept(block.getInt());
        }
    }
}
