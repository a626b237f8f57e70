package dev.dewpoint.core.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one graph. Its file is scratch: it has no name, and goes with the process. The checkpoints are what lasts.
 */
public final class Space implements AutoCloseable {
    private static final int EXTENT_BYTES = 16 << 20;
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(2 << 20);

    private final Room room;
    private final Map<Integer, Deque<ByteBuffer>> freeByBytes = new HashMap<>();
    private final Map<Integer, Deque<int[]>> spareByInts = new HashMap<>();
    private @Nullable FileChannel file;
    private ByteBuffer extent = ByteBuffer.allocate(0);
    private long fileBytes;
    private long heapBytes;

    public Space(Room room) {
        this.room = room;
    }

    /** For a small structure that stands alone. */
    public static Space onHeap() {
        return new Space(new Room(Path.of(""), Long.MAX_VALUE, Long.MAX_VALUE));
    }

    public Room room() {
        return room;
    }

    /** A page of zeros on the heap, or null where that has no room for it. */
    synchronized int @Nullable [] take(int ints, boolean cold) {
        int[] used = spare(ints).poll();
        if (used != null) {
            Arrays.fill(used, 0);
            return used;
        }
        if (!room.claim((long) Integer.BYTES * ints, cold)) {
            return null;
        }
        heapBytes += (long) Integer.BYTES * ints;
        return new int[ints];
    }

    /** It is used again, as the collector would let old pages pile up. */
    synchronized void giveBack(int[] page) {
        spare(page.length).push(page);
    }

    /** A page of zeros in the file. */
    synchronized ByteBuffer map(int bytes) {
        ByteBuffer used = free(bytes).poll();
        if (used != null) {
            return used.put(0, ZEROS, 0, bytes);
        }
        if (extent.remaining() < bytes) {
            extent = extend();
        }
        extent.position(extent.position() + bytes);
        return extent.slice(extent.position() - bytes, bytes).order(ByteOrder.nativeOrder());
    }

    synchronized void unmap(ByteBuffer page) {
        free(page.capacity()).push(page);
    }

    /** No page may be used after this. */
    @Override
    public synchronized void close() {
        room.release(heapBytes);
        heapBytes = 0;
        try (FileChannel open = file) {
            if (open != null) {
                // The mappings would otherwise hold its blocks until they are collected.
                open.truncate(0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file = null;
    }

    private Deque<int[]> spare(int ints) {
        return spareByInts.computeIfAbsent(ints, unused -> new ArrayDeque<>());
    }

    private Deque<ByteBuffer> free(int bytes) {
        return freeByBytes.computeIfAbsent(bytes, unused -> new ArrayDeque<>());
    }

    private ByteBuffer extend() {
        Path path = room.folder().resolve("pages-" + UUID.randomUUID());
        try {
            if (file == null) {
                file = FileChannel.open(
                        path,
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            // Written first, so that a full disk is an error here, and not a crash at some later store.
            for (long end = fileBytes + EXTENT_BYTES; fileBytes < end; ) {
                fileBytes += file.write(ZEROS.slice(0, (int) Math.min(ZEROS.capacity(), end - fileBytes)), fileBytes);
            }
            return file.map(FileChannel.MapMode.READ_WRITE, fileBytes - EXTENT_BYTES, EXTENT_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(new FileSystemException(room.folder().toString(), null, e.getMessage()));
        }
    }
}
