package dev.dewpoint.service;

import dev.dewpoint.base.io.DiskFault;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.TempFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.NativeLibraryLoader;

/** Leads the libraries that unpack native code to a folder where it can run. */
public final class NativeCode {
    /** LZ4 has no such setting, and does without its native code where it must. */
    private static final List<String> FOLDER_SETTINGS =
            List.of("ZstdTempFolder", "org.xerial.snappy.tempdir", "jline.tmpdir");

    private static boolean hasRocksDb;

    private NativeCode() {}

    /** For the libraries that load on first use, which may never come. */
    public static void chooseFolder(Path... preferred) {
        TempFolders.forCode(preferred)
                .ifPresent(folder -> FOLDER_SETTINGS.forEach(
                        setting -> System.getProperties().putIfAbsent(setting, folder.toString())));
    }

    /** Ahead of Kafka Streams, whose threads would wait for ever for a load that has failed. */
    static synchronized void loadRocksDb(Path dataFolder) throws IOException {
        if (hasRocksDb) {
            return;
        }
        Path wanted = Path.of(
                Objects.requireNonNullElse(System.getenv("ROCKSDB_SHAREDLIB_DIR"), TempFolders.SYSTEM.toString()));
        Path folder =
                TempFolders.forCode(wanted, dataFolder).orElseThrow(() -> TempFolders.unfitForCode(wanted, "RocksDB"));
        Path own = Files.createTempDirectory(folder, "dewpoint-rocksdb");
        try {
            NativeLibraryLoader.getInstance().loadLibrary(own.toString());
            hasRocksDb = true;
        } catch (IOException | UnsatisfiedLinkError e) {
            Refusal fault = DiskFault.behind(e, folder);
            throw fault != null ? fault : TempFolders.unfitForCode(folder, "RocksDB (" + e.getMessage() + ")");
        } finally {
            // A library that is loaded needs no file, and so a crash leaves none behind.
            Utils.delete(own.toFile());
        }
    }
}
