package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.core.intake.Vocabulary;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.state.Room;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.EpochAssembler;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Replica;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.testing.InputRecord;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.NaiveWindows;
import dev.dewpoint.testing.Promises;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the shards in a seeded order, crashes them, and checks every snapshot against the input that it names. */
final class Simulation implements AutoCloseable {
    static final String TOPIC = "events";

    private static final int MAX_STEPS = 1_000_000;

    private final long seed;
    private final List<Relay> relays = Stream.generate(Relay::new).limit(4).toList();
    private Config config;
    private final SplittableRandom random;
    private final List<List<InputRecord>> input = new ArrayList<>();
    final List<Manifest> manifests = new ArrayList<>();
    final List<Tree> reports = new ArrayList<>();
    private long stamp = System.currentTimeMillis() - TimeUnit.HOURS.toMillis(1);

    /** The graph that a snapshot must stand for, given its records in their order; null where that is not checked. */
    BiFunction<List<InputRecord>, Header, NaiveGraph> oracle = this::naiveGraph;

    boolean checksHiddenEdges = true;
    boolean expectsTodaysEdges = true;
    private final List<SimulatedTask> tasks = new ArrayList<>();
    private final List<EpochAssembler> assemblers = List.of(new EpochAssembler(), new EpochAssembler());
    private final Replica snapshots = new Replica();
    private final Replica members = new Replica();
    final List<Published> records = new ArrayList<>();
    private Header last;
    private int deltas;

    record Published(Ports.Output output, String key, byte[] value) {}

    Simulation(Config config, long seed) {
        this.config = config;
        this.seed = seed;
        random = new SplittableRandom(seed);
        IntStream.rangeClosed(0, random.nextInt(3)).forEach(partition -> input.add(new ArrayList<>()));
        IntStream.range(0, config.partitions()).forEach(shard -> tasks.add(new SimulatedTask(this, shard)));
    }

    Config config() {
        return config;
    }

    /** By the seed, the shards share a process or not, keep their pages in files or not, and take short rounds or not. */
    Setup setup(int shard) {
        return new Setup(
                config,
                "test",
                0,
                Offsets.NONE,
                () -> Offsets.NONE,
                seed % 5 == 1 ? weight -> 20 + weight / 2 : Setup::usualRoundRecords,
                new Room(TempFolders.forFiles(), seed % 2 == 0 ? Long.MAX_VALUE : 0, 0),
                relay(shard));
    }

    /** Null while a shard is between a crash and its next start. Any thread may ask. */
    List<ShardPort> ports() {
        List<ShardPort> ports = IntStream.range(0, config.partitions())
                .mapToObj(shard -> relay(shard).port(shard))
                .toList();
        return ports.stream().anyMatch(Objects::isNull) ? null : ports;
    }

    NaiveGraph graphAt(Offsets offsets) {
        List<InputRecord> covered = covered(offsets);
        return new NaiveGraph(
                config.schema(),
                config.schema().shortestTtlMillis() > 0
                        ? new NaiveWindows(config, covered).events()
                        : covered.stream().map(InputRecord::event).toList());
    }

    private Relay relay(int shard) {
        return relays.get(shard % (1 + (int) (seed / 4 % relays.size())));
    }

    /** In the order in which they count. */
    private List<InputRecord> covered(Offsets offsets) {
        return IntStream.range(0, input.size())
                .boxed()
                .flatMap(partition ->
                        input.get(partition).stream().limit(offsets.of(new Offsets.Partition(TOPIC, partition))))
                .sorted(Comparator.comparingLong(InputRecord::stamp))
                .toList();
    }

    boolean isWorking() {
        return tasks.stream().anyMatch(SimulatedTask::isWorking);
    }

    /** Tasks take it up as they restart, and ingest at once. */
    void reconfigure(Config changed) {
        config = changed;
    }

    SimulatedTask task(int shard) {
        return tasks.get(shard);
    }

    Snapshot snapshot() {
        return snapshots.snapshot();
    }

    int deltas() {
        return deltas;
    }

    /** Apart from the keys that start with {@code except}. */
    long storedBytes(String except) {
        return tasks.stream()
                .flatMap(task -> task.committed.values.entrySet().stream())
                .filter(entry -> !entry.getKey().startsWith(except))
                .mapToLong(entry -> entry.getValue().length)
                .sum();
    }

    /**
     * Hands events to the shards as ingest would, a partition at a time. A key may be on any. Without windows and rows,
     * the later partitions then bring records that are older than some which have come.
     */
    void send(List<Event> events) {
        int[] ends = input.stream().mapToInt(List::size).toArray();
        append(events);
        for (int partition = 0; partition < ends.length; partition++) {
            // Records may be read again, under other bounds.
            deliver(
                    partition,
                    random.nextInt(8) == 0 ? Math.max(0, ends[partition] - random.nextInt(20)) : ends[partition]);
        }
    }

    /** Puts events on the partitions, and hands them to no shard. */
    void append(List<Event> events) {
        boolean straggling = config.schema().shortestTtlMillis() == 0;
        List<List<InputRecord>> runs = input.stream()
                .<List<InputRecord>>map(unused -> new ArrayList<>())
                .toList();
        for (int at = 0; at < events.size(); at++) {
            int partition = straggling ? random.nextInt(input.size()) : at * input.size() / events.size();
            List<InputRecord> run = runs.get(partition);
            stamp += run.isEmpty() || straggling ? 1 : random.nextInt(2);
            run.add(new InputRecord(TOPIC, stamp, events.get(at)));
        }
        for (int partition = 0; partition < input.size(); partition++) {
            input.get(partition).addAll(runs.get(partition));
        }
    }

    /** The same, on the partitions of their keys, as the fixture of format 1 has them. */
    void assume(List<Event> events) {
        EventWriter writer = new EventWriter(config.schema());
        for (Event event : events) {
            int hash =
                    event instanceof Event.TableTuple row ? row.key().hashCode() : Arrays.hashCode(writer.key(event));
            input.get(Math.floorMod(hash, input.size())).add(new InputRecord(TOPIC, ++stamp, event));
        }
    }

    private void deliver(int partition, int from) {
        List<InputRecord> log = input.get(partition);
        EventBatch batch = new EventBatch(config.schema(), tasks.size());
        for (int offset = from; offset < log.size(); offset++) {
            batch.begin(offset, log.get(offset).stamp(), "unknown", false);
            batch.add(log.get(offset).event());
        }
        List<byte[]> batches = batch.take(log.size(), Vocabulary.of(config));
        Message.Stretch stretch =
                new Message.Stretch(new Offsets.Partition(TOPIC, partition), log.size(), false, config.revision());
        for (int shard = 0; shard < tasks.size(); shard++) {
            task(shard).inbox.addAll(Message.ofBatch(stretch, batches.get(shard)));
        }
    }

    /** Takes some steps, which may well end in the middle of an epoch, and then perhaps crashes a task. */
    void stumble(double crashChance) {
        for (int left = random.nextInt(40 * tasks.size() * tasks.size()); left > 0; left--) {
            step();
        }
        if (random.nextDouble() < crashChance) {
            task(random.nextInt(tasks.size())).crash();
        }
    }

    /** Runs until no work is left, when the newest snapshot must cover all the input. */
    void settle() {
        for (int steps = 0; !tasks.stream().allMatch(SimulatedTask::isIdle); steps++) {
            assertThat(steps).as("the shards come to rest").isLessThan(MAX_STEPS);
            if (!config.publish().interval().isZero()) {
                // Real time must pass.
                LockSupport.parkNanos(50_000);
            }
            step();
        }
        for (int partition = 0; partition < input.size(); partition++) {
            assertThat(offset(last, partition))
                    .as("the input is covered")
                    .isEqualTo(input.get(partition).size());
        }
    }

    void published(Ports.Output output, String key, byte[] value) {
        records.add(new Published(output, key, value));
        Epoch epoch = assemblers.get(output.ordinal()).accept(key, value, 0);
        if (epoch == null) {
            return;
        }
        if (output == Ports.Output.MEMBERS) {
            members.add(epoch);
            return;
        }
        snapshots.add(epoch);
        manifests.add(epoch.manifest());
        deltas += epoch.manifest().base() ? 0 : 1;
        Header header = epoch.manifest().header();
        assertThat(header.epoch()).as("epochs rise").isGreaterThan(last == null ? 0 : last.epoch());
        assertThat(Objects.requireNonNullElse(header.watermark(), Long.MIN_VALUE))
                .as("the watermark never falls")
                .isGreaterThanOrEqualTo(last == null || last.watermark() == null ? Long.MIN_VALUE : last.watermark());
        assertThat(members.header()).as("the members come first").isEqualTo(header);

        for (int partition = 0; partition < input.size(); partition++) {
            assertThat(offset(header, partition))
                    .as("offsets never fall")
                    .isGreaterThanOrEqualTo(last == null ? 0 : offset(last, partition));
        }
        last = header;
        if (oracle == null) {
            return;
        }
        List<InputRecord> covered = covered(header.offsets());
        NaiveGraph graph = oracle.apply(covered, header);
        Promises.check(graph, config.condense(), snapshots.snapshot(), members.members(), expectsTodaysEdges);
        assertThat(epoch.manifest().figures().sum(Figure.EVENTS))
                .as("each record is counted once")
                .isEqualTo(checksHiddenEdges ? covered.size() : 0L);
        if (checksHiddenEdges) {
            assertThat(epoch.manifest().figures().sum(Figure.HIDDEN_EDGES))
                    .as("hidden edges are counted")
                    .isEqualTo(graph.hiddenEdges());
        }
    }

    private NaiveGraph naiveGraph(List<InputRecord> covered, Header header) {
        List<Event> events = covered.stream().map(InputRecord::event).toList();
        if (config.schema().shortestTtlMillis() > 0) {
            NaiveWindows windows = new NaiveWindows(config, covered);
            assertThat(header.reading().watermarks()).isEqualTo(windows.watermarks());
            events = windows.events();
        }
        // A snapshot under an earlier config may still be on its way.
        return new NaiveGraph(header.schema(), restated(events, header.schema()));
    }

    /** With the classes numbered as in a snapshot. */
    private List<Event> restated(List<Event> events, Schema schema) {
        return events.stream()
                .map(event -> event.untimed() instanceof Event.Label label
                        ? new Event.Label(
                                label.id(),
                                Arrays.stream(label.classes())
                                        .map(index -> schema.classes()
                                                .indexOf(config.schema()
                                                        .classes()
                                                        .get(index)))
                                        .sorted()
                                        .toArray(),
                                label.split(),
                                label.delete())
                        : event)
                .toList();
    }

    private static long offset(Header header, int partition) {
        return header.offsets().of(new Offsets.Partition(TOPIC, partition));
    }

    @Override
    public void close() {
        tasks.forEach(SimulatedTask::stop);
    }

    private void step() {
        SimulatedTask task = task(random.nextInt(tasks.size()));
        if (task.away) {
            task.stop();
            return;
        }
        switch (random.nextInt(4)) {
            case 0 -> task.commit();
            case 1 -> task.pump(1 + random.nextInt(30));
            default -> task.receive();
        }
    }
}
