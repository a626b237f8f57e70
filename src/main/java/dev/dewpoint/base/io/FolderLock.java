package dev.dewpoint.base.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps a second process out of a data folder, which it creates if need be. */
public final class FolderLock implements Closeable {
    private final FileChannel channel;

    public FolderLock(Path folder) throws IOException {
        Files.createDirectories(folder);
        channel = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new Refusal(folder + " is in use by another Dewpoint; give each its own --data-dir");
        }
    }

    /** Whether the folder has been used, and no process holds it now. */
    public static boolean isIdle(Path folder) throws IOException {
        if (!Files.exists(folder.resolve("lock"))) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(folder.resolve("lock"), StandardOpenOption.WRITE)) {
            return channel.tryLock() != null;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
