package dev.dewpoint.base.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.stream.Stream;

/** Where passing files go. Hardened machines often have a temp folder that is missing, read-only or noexec. */
public final class TempFolders {
    public static final Path SYSTEM = Path.of(System.getProperty("java.io.tmpdir"));

    private static final Path HOME = Path.of(System.getProperty("user.home"));
    private static final Path CACHE = HOME.resolve(".cache/dewpoint");
    private static final long ROOM_BYTES = 32 << 20;

    private TempFolders() {}

    /** The system's folder or, where that cannot be written to, one in the user's cache. */
    public static Path forFiles() {
        return Stream.of(SYSTEM, CACHE)
                .filter(TempFolders::isWritable)
                .findFirst()
                .orElseThrow(() -> new Refusal(SYSTEM + ": the temp folder is missing, full or not writable;"
                        + " name another with JAVA_OPTS=-Djava.io.tmpdir=DIR"));
    }

    /** The first folder from which a native library can be run: of {@code preferred}, and then of the usual two. */
    public static Optional<Path> forCode(Path... preferred) {
        return Stream.concat(Stream.of(preferred), Stream.of(SYSTEM, CACHE))
                .filter(folder -> isWritable(folder) && runsCode(folder))
                .findFirst();
    }

    /** For native code that could not be unpacked into {@code folder}, or not be run from there. */
    public static Refusal unfitForCode(Path folder, String what) {
        return new Refusal(folder + ": cannot unpack and load " + what + "; it needs a folder that exists, has room,"
                + " is writable and is not mounted noexec, and no limit on file sizes (ulimit -f)."
                + " Name one with JAVA_OPTS=-Djava.io.tmpdir=DIR");
    }

    private static boolean isWritable(Path folder) {
        // A user without a home has "?" for one.
        if (folder.startsWith(HOME) && !HOME.isAbsolute()) {
            return false;
        }
        if (!folder.equals(SYSTEM)) {
            folder.toFile().mkdirs();
        }
        return Files.isDirectory(folder)
                && Files.isWritable(folder)
                && folder.toFile().getUsableSpace() >= ROOM_BYTES;
    }

    private static boolean runsCode(Path folder) {
        // Not a random name, as a secure generator is slow to start.
        Path probe = folder.resolve(".dewpoint-" + Long.toHexString(System.nanoTime()));
        try {
            Files.createFile(probe, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            boolean executable = Files.isExecutable(probe);
            Files.delete(probe);
            return executable;
        } catch (IOException e) {
            return false;
        }
    }
}
