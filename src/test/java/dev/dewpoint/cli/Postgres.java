package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** A PostgreSQL server of its own on loopback, from the folder POSTGRES_BIN, Debian's package or else the PATH. */
final class Postgres implements AutoCloseable {
    final int port = Port.orPreferred(null, 0);

    private final Path folder = Files.createTempDirectory("dewpoint-postgres");

    Postgres() throws Exception {
        // The server refuses to run as root.
        if (isRoot()) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync");
        run(
                "pg_ctl",
                "start",
                "-w",
                "-D",
                "data",
                "-l",
                "log",
                "-o",
                "-h 127.0.0.1 -k '' -c wal_level=logical -c fsync=off -p " + port);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test");
    }

    @Override
    public void close() throws Exception {
        run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
        Utils.delete(folder.toFile());
    }

    private void run(String program, String... args) throws Exception {
        List<String> command = new ArrayList<>(isRoot() ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(programs().resolve(program).toString());
        command.addAll(List.of(args));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
    }

    private static Path programs() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        String debian = versions == null ? "" : Collections.max(List.of(versions)) + "/bin";
        return Path.of(System.getenv().getOrDefault("POSTGRES_BIN", debian));
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }
}
