package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Commands on real file systems that are full, read-only or noexec, mounted in a namespace of their own. */
class DiskFaultsTest extends OnABroker {
    private static final String FULL = "the disk is full (no space left on device); free some space";
    private static final String TOO_LARGE = "file too large for the limit on file sizes; raise ulimit -f";

    private final List<Process> started = new ArrayList<>();
    private Path disk;
    private Path temp;

    @BeforeEach
    void makeFolders() throws IOException {
        disk = Files.createDirectory(folder.resolve("disk"));
        temp = Files.createDirectory(folder.resolve("temp"));
    }

    @AfterEach
    void endProcesses() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void anOutputThatCannotBeWrittenIsNamed() throws Exception {
        Config config = config("output");
        Path events = Run.writeEvents(config.schema(), generated(300), folder.resolve("events.jsonl"));
        Path out = disk.resolve("out");
        Object[] condense = {"condense", events, "--config", fileOf(config), "--ratio", 1, "--out", out};

        assertThat(failureOf(start(limited(8), condense))).contains(out + ": " + TOO_LARGE);
        assertThat(disk).isEmptyDirectory();
        assertThat(failureOf(start(mounted(disk, "size=8k"), condense))).contains(out + ": " + FULL);
        assertThat(failureOf(start(mounted(disk, "ro"), condense))).contains(out + ": is on a read-only file system");
    }

    @Test
    void aResultThatStandardOutputCannotTakeFailsTheCommand() throws Exception {
        assumeTrue(Files.exists(Path.of("/dev/full")));
        assertThat(failureOf(start(List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh"), "completion")))
                .contains("standard output: " + FULL);
    }

    @Test
    void theBrokerNamesItsFolder() throws Exception {
        Object[] broker = {"broker", "--kafka-port", 0, "--data-dir", disk};
        assertThat(failureOf(start(limited(100), broker))).contains(disk.toString(), TOO_LARGE);
        assertThat(failureOf(start(mounted(disk, "size=8k"), broker))).contains(disk.toString(), FULL);
        assertThat(failureOf(start(mounted(disk, "ro"), broker))).contains(disk.toString(), "read-only file system");
    }

    @Test
    void theServiceNamesItsFolder() throws Exception {
        Config config = config("state");
        try (Cluster cluster = connect(config)) {
            send(cluster, generated(300));
        }
        assertThat(failureOf(start(mounted(disk, "size=24k"), run(config)))).contains(disk.toString(), FULL);
    }

    @Test
    void theServiceRunsWhereTheTempFolderRunsNoCode() throws Exception {
        Config config = config("noexec");
        List<Event> events = generated(50);
        Process service = start(mounted(temp, "noexec"), run(config, "--set", "kafka.compression.type=zstd"));
        try (Cluster cluster = connect(config)) {
            send(cluster, events);
            checkSnapshot(cluster, events);
        }
        assertThat(service.isAlive()).isTrue();
        assertThat(log()).noneMatch(line -> line.contains("ERROR"));
    }

    private Object[] run(Config config, Object... options) throws IOException {
        Stream<Object> usual =
                Stream.of("run", fileOf(config), "--bootstrap", bootstrap(), "--data-dir", disk, "--http-port", 0);
        return Stream.concat(usual, Stream.of(options)).toArray();
    }

    private Path fileOf(Config config) throws IOException {
        return Run.writeConfig(config, folder.resolve("own.yaml"));
    }

    private static List<String> limited(int blocks) {
        return List.of("sh", "-c", "ulimit -f " + blocks + " && exec \"$@\"", "sh");
    }

    /** Skips the rest of a test on a machine that allows no such mounts. */
    private static List<String> mounted(Path place, String options) throws Exception {
        List<String> prefix = List.of(
                "env",
                "unshare",
                "--mount",
                "--map-root-user",
                "sh",
                "-c",
                "mount -t tmpfs -o " + options + " tmpfs \"$0\" && exec \"$@\"",
                place.toString());
        assumeTrue(new ProcessBuilder(prefix).start().waitFor() == 0);
        return prefix;
    }

    /** With the launcher's way to the Vector API, so that a warning of the JVM would show too. */
    private Process start(List<String> prefix, Object... args) throws IOException {
        Stream<Object> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xmx1g",
                "-Djava.io.tmpdir=" + temp,
                "-Duser.home=" + temp,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        List<String> command = new ArrayList<>(prefix);
        Stream.concat(java, Stream.of(args)).forEach(word -> command.add(word.toString()));
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(folder.resolve("log").toFile())
                .start();
        started.add(process);
        return process;
    }

    /** The one line with which it fails, apart from what a service logs of its start and stop. */
    private String failureOf(Process process) throws Exception {
        assertThat(process.waitFor()).isEqualTo(1);
        List<String> complaints =
                log().stream().filter(line -> !line.contains("] INFO ")).toList();
        assertThat(complaints).singleElement().asString().startsWith("dewpoint: ");
        return complaints.get(0);
    }

    private List<String> log() throws IOException {
        return Files.readAllLines(folder.resolve("log"));
    }
}
