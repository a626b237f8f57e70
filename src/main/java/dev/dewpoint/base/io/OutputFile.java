package dev.dewpoint.base.io;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A file that appears whole or not at all: it is written beside its place, and moved there on {@link #commit}. */
public final class OutputFile implements Closeable {
    private final Path target;
    private final Path partial;
    private final FileChannel channel;

    public OutputFile(Path target) throws IOException {
        this.target = Files.isSymbolicLink(target) && Files.exists(target) ? target.toRealPath() : target;
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new Refusal(target + ": is a folder or a device, not a file");
        }
        Path folder = requireNonNull(this.target.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            throw new Refusal(target + ": its folder does not exist; create it, or name another place");
        }
        partial = folder.resolve(".dewpoint-" + Long.toHexString(new SplittableRandom().nextLong()) + ".partial");
        try {
            channel = FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw refusal(e);
        }
        partial.toFile().deleteOnExit();
    }

    public interface Content {
        void writeTo(WritableByteChannel channel) throws IOException;
    }

    public static void write(Path target, Content content) throws IOException {
        try (OutputFile file = new OutputFile(target)) {
            content.writeTo(file.channel());
            file.commit();
        }
    }

    /** Refuses an output that cannot be written, or would replace an input or another output. */
    public static void checkAll(List<Path> outputs, List<Path> inputs) throws IOException {
        List<Path> taken = new ArrayList<>(inputs);
        for (Path file : outputs) {
            new OutputFile(file).close();
            for (Path other : taken) {
                boolean same = (Files.exists(file) && Files.exists(other))
                        ? Files.isSameFile(file, other)
                        : file.toAbsolutePath()
                                .normalize()
                                .equals(other.toAbsolutePath().normalize());
                if (same) {
                    throw new ConfigRefusal(file + ": is named twice, and writing it would destroy the other use");
                }
            }
            taken.add(file);
        }
    }

    public WritableByteChannel channel() {
        return new WritableByteChannel() {
            @Override
            public int write(ByteBuffer bytes) {
                try {
                    return channel.write(bytes);
                } catch (IOException e) {
                    throw refusal(e);
                }
            }

            @Override
            public boolean isOpen() {
                return channel.isOpen();
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    public void commit() throws IOException {
        try {
            channel.force(false);
            channel.close();
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    /** Under the name that the user gave, not that of the partial file. */
    private Refusal refusal(IOException failure) {
        DiskFault fault = DiskFault.of(failure);
        return fault != null ? fault.at(target) : new Refusal(target + ": cannot be written: " + failure.getMessage());
    }

    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(partial);
    }
}
