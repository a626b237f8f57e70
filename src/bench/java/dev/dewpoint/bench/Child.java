package dev.dewpoint.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A process that a benchmark started, with its output in a log. */
final class Child implements AutoCloseable {
    private final Process process;
    private final Path log;
    private final long startNanos = System.nanoTime();
    private volatile Memory peak = new Memory(0, 0);

    /** Resident gigabytes. The anonymous part leaves out mapped files, which the system can take back. */
    record Memory(double whole, double anonymous) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.2f GB at its peak, %.2f GB anonymous", whole, anonymous);
        }
    }

    Child(Path log, Object... command) throws IOException {
        this.log = log;
        process = new ProcessBuilder(
                        Arrays.stream(command).map(Object::toString).toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Thread watcher = new Thread(this::watchMemory);
        watcher.setDaemon(true);
        watcher.start();
    }

    /** A main class of the benchmarks, in a JVM of its own. */
    static Child ofClass(Path log, Class<?> main, Object... args) throws IOException {
        List<Object> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(args));
        return new Child(log, command.toArray());
    }

    double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    double cpuSeconds() {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }

    /** The most resident memory so far, as Linux reports it; 0 elsewhere. */
    Memory peak() {
        return peak;
    }

    /** Linux keeps no peak of anonymous memory, so it is sampled. */
    private void watchMemory() {
        while (process.isAlive()) {
            peak = new Memory(
                    Math.max(peak.whole(), memory("VmHWM") / 1e9), Math.max(peak.anonymous(), memory("RssAnon") / 1e9));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }

    /** In bytes, by its name in Linux's status of a process; 0 once that has ended. */
    long memory(String name) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            return lines.filter(line -> line.startsWith(name))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException | UncheckedIOException e) {
            return 0;
        }
    }

    /** Waits for it to succeed, and returns how long it ran. */
    double finish() throws IOException, InterruptedException {
        process.waitFor();
        double seconds = seconds();
        checkAlive();
        return seconds;
    }

    /** Waits for a text in its output, and returns the time since it started. */
    double awaitOutput(String text) throws IOException, InterruptedException {
        while (!Files.readString(log).contains(text)) {
            checkAlive();
            Thread.sleep(10);
        }
        return seconds();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void checkAlive() throws IOException {
        if (!process.isAlive() && process.exitValue() != 0) {
            throw new IllegalStateException(Files.readString(log));
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
