package dev.dewpoint.service.http;

import dev.dewpoint.base.io.DiskFault;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.sample.GraphReader;
import dev.dewpoint.core.sample.LiveContents;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Reading;
import dev.dewpoint.snapshot.WholeGraphFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Serves the whole graph. It goes into a scratch file first, so that events wait only for the disk, and never for the
 * client. That file has no name, and goes with the reply or with the process.
 */
final class GraphRoute implements WebServer.Route {
    private static final int MAX_AT_ONCE = 2;

    /** Sorting the ids, or a busy disk, leaves the shards alone for far longer than a sample does. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The state is on the same disk, and must not find it full. */
    private static final long SPARE_BYTES = 128 << 20;

    private static final int BLOCK_BYTES = 256 << 10;

    private final Supplier<LiveShards> shards;
    private final Observed service;
    private final Supplier<Path> folders;
    private final Semaphore requests = new Semaphore(MAX_AT_ONCE);

    GraphRoute(Supplier<LiveShards> shards, Supplier<Path> folders, Observed service) {
        this.shards = shards;
        this.service = service;
        this.folders = folders;
    }

    @Override
    public Reply answer(Request request) throws IOException {
        Path folder = folders.get();
        if (!requests.tryAcquire()) {
            return Reply.text(429, MAX_AT_ONCE + " exports are under way on this instance, which is its limit")
                    .with("Retry-After", "1");
        }
        boolean handedOver = false;
        try {
            Reply reply = spooled(folder).then(requests::release);
            handedOver = true;
            return reply;
        } catch (IOException | UncheckedIOException e) {
            Refusal fault = DiskFault.behind(e, folder);
            if (fault == null) {
                throw e;
            }
            return Reply.text(507, String.valueOf(fault.getMessage()));
        } finally {
            if (!handedOver) {
                requests.release();
            }
        }
    }

    /** One at a time, for the memory that it takes. */
    private synchronized Reply spooled(Path folder) throws IOException {
        LiveShards now = shards.get();
        try (GraphReader reader = new GraphReader(now.config().schema(), now.ports(), PATIENCE)) {
            now.checkCurrent(reader.edition());
            LiveContents contents = new LiveContents(now.config(), reader);
            WholeGraphFile graph = new WholeGraphFile(now.config(), contents, reading(reader));
            long needed = graph.bytes() + SPARE_BYTES;
            if (needed > folder.toFile().getUsableSpace()) {
                return Reply.text(
                        507,
                        String.format(
                                Locale.ROOT,
                                "%s: an export needs %,d MiB free on the service's disk; free some space",
                                folder,
                                needed >> 20));
            }
            FileChannel file = spool(graph, folder);
            return Reply.bytes(graph.bytes(), channel -> send(file, channel), () -> discard(file));
        }
    }

    /** Rejections are added up over the shards only for a snapshot. */
    private Reading reading(GraphReader reader) {
        Manifest newest = service.newest();
        return new Reading(
                reader.edition().offsets(),
                newest == null ? 0 : newest.header().rejected(),
                reader.edition().watermarks(),
                newest == null ? List.of() : newest.header().reading().additions());
    }

    private static FileChannel spool(WholeGraphFile graph, Path folder) throws IOException {
        FileChannel file = FileChannel.open(
                folder.resolve("graph-" + UUID.randomUUID()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try {
            graph.writeTo(file);
            return file.position(0);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static void send(FileChannel file, WritableByteChannel client) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        while (file.read(block.clear()) > 0) {
            client.write(block.flip());
        }
    }

    private static void discard(FileChannel file) {
        try {
            file.close();
        } catch (IOException e) {
            // Nothing in it is wanted any more.
        }
    }
}
