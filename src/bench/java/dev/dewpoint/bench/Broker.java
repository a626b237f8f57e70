package dev.dewpoint.bench;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A broker in a process of its own. */
record Broker(Child process, String bootstrap) implements AutoCloseable {
    static Broker start(Path folder, Path log) throws IOException, InterruptedException {
        Child process = new Child(log, Benchmarks.LAUNCHER, "broker", "--kafka-port", 0, "--data-dir", folder);
        process.awaitOutput("Kafka is at");
        return new Broker(process, Files.readString(log).replaceAll("(?s).*Kafka is at (\\S+).*", "$1"));
    }

    /** Copies the folder of a stopped broker. Only a partition's last segment is written to, so the rest are linked. */
    static void copy(Path from, Path to) throws IOException {
        Files.createDirectory(to);
        List<Path> children;
        try (Stream<Path> listed = Files.list(from)) {
            children = listed.sorted(Comparator.reverseOrder()).toList();
        }
        boolean pastLastSegment = false;
        for (Path child : children) {
            Path target = to.resolve(child.getFileName());
            boolean segment = child.toString().endsWith(".log");
            if (Files.isDirectory(child)) {
                copy(child, target);
            } else if (segment && pastLastSegment) {
                Files.createLink(target, child);
            } else {
                // Or else it would be written back while the clock runs.
                try (FileChannel copied = FileChannel.open(Files.copy(child, target))) {
                    copied.force(false);
                }
            }
            pastLastSegment |= segment;
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
