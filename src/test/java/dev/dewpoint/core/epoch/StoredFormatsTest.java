package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.testing.InputRecord;
import dev.dewpoint.testing.MemoryStore;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.NaiveWindows;
import dev.dewpoint.testing.WindowedHistory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each folder of {@code src/test/resources/formats} has what a service of that format left behind when it was killed in
 * the middle of its work. None is ever changed once released. {@code -Dformats.write=N} makes a new one.
 */
class StoredFormatsTest {
    private static final Path FIXTURES = Path.of("src/test/resources/formats");
    private static final int SHARDS = 2;

    static Stream<Path> fixtures() throws IOException {
        if (System.getProperty("formats.write") != null) {
            write(Files.createDirectories(FIXTURES.resolve(System.getProperty("formats.write"))));
        }
        return Arrays.stream(FIXTURES.toFile().listFiles()).map(File::toPath);
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void aServiceGoesOnFromItsStoresMessagesAndSnapshots(Path folder) throws IOException {
        Config config = ConfigSource.ofFile(folder.resolve("config.yaml")).resolve();
        try (Simulation simulation = new Simulation(config, 0)) {
            List<Event> events = WindowedHistory.parse(config, Files.readAllLines(folder.resolve("input.tsv")));
            if (folder.endsWith("1")) {
                simulation.assume(events);
                simulation.checksHiddenEdges = false;
                simulation.oracle = (records, header) -> ofFormat1(config.schema(), records, header);
            } else {
                parts(events).forEach(simulation::append);
            }
            // Each snapshot is checked as it comes, the stored ones too.
            simulation.expectsTodaysEdges = false;
            read(
                    folder.resolve("snapshots.tsv"),
                    (names, value) -> simulation.published(Ports.Output.valueOf(names[0]), names[1], value));
            assertThat(simulation.snapshot().rowCount()).isPositive();
            read(
                    folder.resolve("stores.tsv"),
                    (names, value) -> simulation
                            .task(Integer.parseInt(names[0]))
                            .committed
                            .put(names[1], value));
            read(folder.resolve("messages.tsv"), (names, value) -> {
                SimulatedTask task = simulation.task(Integer.parseInt(names[0]));
                task.committedPosition = task.inbox.isEmpty() ? Integer.parseInt(names[1]) : task.committedPosition;
                task.inbox.addAll(Collections.nCopies(Integer.parseInt(names[1]) - task.inbox.size(), null));
                task.inbox.add(value);
            });
            simulation.expectsTodaysEdges = true;
            IntStream.range(0, SHARDS).forEach(shard -> simulation.task(shard).crash());
            simulation.settle();
            assertThat(simulation.snapshot().rowCount()).isPositive();
        }
    }

    @Test
    void aStoreOfALaterFormatIsRefused() {
        MemoryStore store = new MemoryStore();
        store.putNumber("format", 1000);
        assertThatThrownBy(() -> Checkpoints.checkFormat(store)).hasMessageContaining("format 1000");
    }

    /** Format 1 let time pass only after a round, and had one watermark. */
    private static NaiveGraph ofFormat1(Schema schema, List<InputRecord> records, Header header) {
        Map<String, Long> watermarks = header.reading().watermarks();
        List<Event> events = records.stream()
                .map(InputRecord::event)
                .map(event -> NaiveGraph.expiring(
                        schema,
                        event,
                        watermarks.getOrDefault(
                                event instanceof Event.TableTuple row
                                        ? "tables/" + row.table()
                                        : NaiveWindows.sourceOf(schema, event),
                                header.watermark())))
                .toList();
        return new NaiveGraph(schema, events, watermarks.size() > 1);
    }

    /** Two that were published, one under way, and one unread. */
    private static List<List<Event>> parts(List<Event> events) {
        return List.of(
                events.subList(0, 150),
                events.subList(150, 160),
                events.subList(160, 180),
                events.subList(180, events.size()));
    }

    private static void write(Path folder) throws IOException {
        WindowedHistory history = new WindowedHistory(0, SHARDS, 200);
        List<Event> events = WindowedHistory.parse(history.config(), history.records());
        try (Simulation simulation = new Simulation(history.config(), 0)) {
            List<List<Event>> parts = parts(events);
            for (List<Event> part : parts.subList(0, 2)) {
                simulation.send(part);
                simulation.settle();
            }
            simulation.send(parts.get(2));
            simulation.stumble(0);
            simulation.send(parts.get(3));

            List<String> stores = new ArrayList<>();
            List<String> messages = new ArrayList<>();
            for (int shard = 0; shard < SHARDS; shard++) {
                SimulatedTask task = simulation.task(shard);
                for (Map.Entry<String, byte[]> entry : new TreeMap<>(task.committed.values).entrySet()) {
                    stores.add(line(shard, entry.getKey(), entry.getValue()));
                }
                for (int at = task.committedPosition; at < task.inbox.size(); at++) {
                    messages.add(line(shard, at, task.inbox.get(at)));
                }
            }
            Files.write(folder.resolve("stores.tsv"), stores);
            Files.write(folder.resolve("messages.tsv"), messages);
            Files.write(
                    folder.resolve("snapshots.tsv"),
                    simulation.records.stream()
                            .map(record -> line(record.output(), record.key(), record.value()))
                            .toList());
        }

        Files.writeString(
                folder.resolve("config.yaml"), Tree.toJson(history.config().settings()));
        Files.write(folder.resolve("input.tsv"), history.records());
    }

    private static String line(Object place, Object key, byte[] value) {
        return place + "\t" + key + "\t" + Base64.getEncoder().encodeToString(value);
    }

    private static void read(Path file, BiConsumer<String[], byte[]> sink) throws IOException {
        Files.readAllLines(file).stream()
                .map(line -> line.split("\t", -1))
                .forEach(fields -> sink.accept(fields, Base64.getDecoder().decode(fields[2])));
    }
}
