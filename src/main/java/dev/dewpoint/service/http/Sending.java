package dev.dewpoint.service.http;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** The body of one reply on its way. A client that takes none of it for a while is cut off, which frees what it holds. */
final class Sending implements WritableByteChannel {
    private static final long STALL_SECONDS = 20;

    /** The JDK's server copies each write twice, which costs little while it fits the cache. */
    private static final int MAX_WRITE_BYTES = 256 << 10;

    private final OutputStream out;
    private final Thread thread = Thread.currentThread();
    private final ScheduledFuture<?> watch;
    private volatile long writingSinceNanos;
    private volatile boolean writing;

    Sending(OutputStream out, ScheduledExecutorService clock) {
        this.out = out;
        watch = clock.scheduleWithFixedDelay(this::look, 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        int all = bytes.remaining();
        try {
            while (bytes.hasRemaining()) {
                int count = Math.min(MAX_WRITE_BYTES, bytes.remaining());
                writingSinceNanos = System.nanoTime();
                writing = true;
                if (bytes.hasArray()) {
                    out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), count);
                    bytes.position(bytes.position() + count);
                } else {
                    byte[] copy = new byte[count];
                    bytes.get(copy);
                    out.write(copy);
                }
            }
        } finally {
            synchronized (this) {
                writing = false;
            }
        }
        return all;
    }

    @Override
    public boolean isOpen() {
        return !watch.isCancelled();
    }

    @Override
    public void close() {
        watch.cancel(false);
    }

    private synchronized void look() {
        if (writing && System.nanoTime() - writingSinceNanos > TimeUnit.SECONDS.toNanos(STALL_SECONDS)) {
            // That closes the connection.
            thread.interrupt();
        }
    }
}
