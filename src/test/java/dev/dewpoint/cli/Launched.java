package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One command of Dewpoint in a process of its own, which a test can kill, pause and start again. */
final class Launched implements AutoCloseable {
    private final List<String> command = new ArrayList<>();
    private final Path log;
    private Process process;

    Launched(Path log, Object... args) {
        this.log = log;
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx1g",
                // A killed process leaves RocksDB's library behind.
                "-Djava.io.tmpdir=" + log.getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Arrays.stream(args).forEach(argument -> command.add(argument.toString()));
    }

    Launched start() throws IOException {
        return start(Map.of());
    }

    /** Waits for it to end with this code, and returns all that it printed. */
    String finish(int code) throws Exception {
        assertThat(process.waitFor()).as(Files.readString(log)).isEqualTo(code);
        return Files.readString(log);
    }

    Launched start(Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        return this;
    }

    /** Fails if it has ended by itself. */
    void check() throws IOException {
        if (process != null && !process.isAlive()) {
            throw new AssertionError(
                    log.getFileName() + " ended with " + process.exitValue() + ":\n" + Files.readString(log));
        }
    }

    /** Ends it with this signal. */
    void end(String signal) throws Exception {
        check();
        signal(signal);
        process.waitFor();
        process = null;
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
