package dev.dewpoint.io;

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

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
