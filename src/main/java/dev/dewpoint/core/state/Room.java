package dev.dewpoint.core.state;

import java.nio.file.Path;

/**
 * Where the state of a process's graphs may lie: on the heap up to an allowance, and beyond that in mapped files, of which
 * the operating system keeps in memory what fits.
 */
public final class Room {
    /** The rest of the heap is for a round's own work, and for the snapshot. */
    private static final double HEAP_SHARE = 0.25;

    /** Up to this much, even what is seldom read is not worth a file. */
    private static final long SMALL_BYTES = 32 << 20;

    /** However large the heap may grow, a service that runs for months leaves the rest to the system's cache. */
    private static final long MOST_BYTES = 1 << 30;

    private final Path folder;
    private final long hotBytes;
    private final long coldBytes;
    private long takenBytes;

    public Room(Path folder, long hotBytes, long coldBytes) {
        this.folder = folder;
        this.hotBytes = hotBytes;
        this.coldBytes = coldBytes;
    }

    /** For the service, whose features lie in files under {@code folder}. */
    public static Room under(Path folder) {
        return new Room(folder, Math.min(MOST_BYTES, allowance()), SMALL_BYTES);
    }

    /** For a command that ends soon. It uses files only once the heap's share is full. */
    public static Room temporary() {
        return new Room(Path.of(System.getProperty("java.io.tmpdir")), 2 * allowance(), allowance());
    }

    Path folder() {
        return folder;
    }

    /** Whether that much more may lie on the heap, where it then counts. */
    synchronized boolean claim(long bytes, boolean cold) {
        boolean fits = takenBytes + bytes <= (cold ? coldBytes : hotBytes);
        takenBytes += fits ? bytes : 0;
        return fits;
    }

    synchronized void release(long bytes) {
        takenBytes -= bytes;
    }

    private static long allowance() {
        return (long) (HEAP_SHARE * Runtime.getRuntime().maxMemory());
    }
}
