package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.RecordParser;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.TopicScan;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.SnapshotFile;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.InputRecord;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.NaiveWindows;
import dev.dewpoint.testing.Promises;
import dev.dewpoint.testing.WindowedHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The service, its rebuild after a reset, {@code export} and {@code export --at} agree, and with a naive model. */
class OneGraphTest extends OnABroker {
    private static final int LENGTH = 900;

    private final List<InputRecord> history = new ArrayList<>();
    private long rejected;
    private long stamp = System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(10);

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("seeds", 48) / 24);
    }

    /** Partitions are added twice, keys lie on any of them, some times are stray or ahead, and some records are bad. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void overAnyHistory(long seed) throws Exception {
        WindowedHistory windowed = new WindowedHistory(seed, 1 + (int) (seed % 3), LENGTH);
        Config config = ConfigSource.ofText(
                        "test", Tree.toJson(windowed.config().settings()))
                .set("name", "one" + seed)
                .set("tables.payments.topic", "payments" + seed)
                .resolve();
        SplittableRandom random = new SplittableRandom(seed);
        List<String> records = windowed.records();
        Path early = folder.resolve("early.safetensors");
        try (Cluster cluster = connect(config)) {
            cluster.createServiceTopics();
            produce(cluster, records.subList(0, 200), random);
            addPartitions(cluster, 4);
            produce(cluster, records.subList(200, 400), random);
            NaiveGraph atEarly;
            try (Deployment unused = deploy(config)) {
                atEarly = checkService(cluster);
                Files.copy(folder.resolve("out.safetensors"), early);
                addPartitions(cluster, 5);
                produce(cluster, records.subList(400, 700), random);
                checkService(cluster);
            }
            produce(cluster, records.subList(700, LENGTH), random);
            try (Deployment unused = deploy(config)) {
                checkService(cluster);
            }
            Header before = SnapshotFile.readHeader(folder.resolve("out.safetensors"));
            checkExport(cluster, atEarly, SnapshotFile.readHeader(early), "--at", early);
            command("reset", cluster).succeeds();
            try (Deployment unused = deploy(config)) {
                checkExport(cluster, checkService(cluster), before);
            }
            assertThat(SnapshotFile.readHeader(folder.resolve("out.safetensors"))
                            .reading())
                    .isEqualTo(before.reading());
        }
    }

    @Test
    void theLaterRecordWinsAlthoughItWasReadFirst() throws Exception {
        Config config = source("overtaken").set("partitions", "2").resolve(EvolvingGraph.schema(2));
        List<Event> events = generated(40);
        List<Event> deletes = events.stream().limit(60).map(Event::undoing).toList();
        try (Deployment deployment = deploy(config);
                KafkaProducer<byte[], byte[]> producer = deployment.cluster().producer()) {
            Cluster cluster = deployment.cluster();
            EventWriter writer = new EventWriter(config.schema());
            for (List<Event> part : List.of(deletes, events)) {
                int partition = part.equals(deletes) ? 0 : 1;
                for (Event event : part) {
                    producer.send(new ProducerRecord<>(
                                    cluster.topics().events(),
                                    partition,
                                    stamp - partition,
                                    writer.key(event),
                                    writer.value(event)))
                            .get();
                }
                command("snapshot", cluster, "--caught-up", "--out", folder.resolve("out"))
                        .succeeds();
            }
            List<Event> inOrder =
                    Stream.concat(events.stream(), deletes.stream()).toList();
            checkSnapshot(cluster, inOrder);
            command("export", cluster, "--out", folder.resolve("whole")).succeeds();
            Exports.check(new NaiveGraph(config.schema(), inOrder), folder.resolve("whole"));
        }
    }

    @Test
    void whatWasRejectedBeforeAClassWasAddedStaysSoAndIsReportedOnce() throws Exception {
        Config grown = config("grown");
        List<String> classes = grown.schema().classes();
        Config small = source("grown").resolve(grown.schema().withClasses(classes.subList(0, classes.size() - 1)));
        List<Event> events = generated(80);
        Predicate<Event> unknown =
                event -> event instanceof Event.Label label && label.classes()[0] == classes.size() - 1;
        List<Event> counted =
                new ArrayList<>(events.stream().filter(unknown.negate()).toList());
        try (Cluster cluster = connect(grown);
                Admin admin = admin()) {
            send(cluster, events);
            try (Deployment deployment = deploy(small)) {
                checkSnapshot(deployment.cluster(), counted);
            }
            await(() -> cluster.instances() == 0);
            admin.deleteConsumerGroups(List.of("grown")).all().get();
            Event late = events.stream().filter(unknown).findFirst().orElseThrow();
            int reports = events.size() - counted.size();
            try (Deployment unused = deploy(grown)) {
                send(cluster, List.of(late));
                counted.add(late);
                assertThat(checkSnapshot(cluster, counted).get("rejected").count())
                        .isEqualTo(reports);
            }
            Path snapshot = folder.resolve("out.safetensors");
            NaiveGraph expected = new NaiveGraph(grown.schema(), counted);
            checkExport(cluster, expected, SnapshotFile.readHeader(snapshot), "--at", snapshot);
            checkExport(cluster, expected, SnapshotFile.readHeader(snapshot));
            List<Object> published = new ArrayList<>();
            TopicScan.read(
                    cluster,
                    Offsets.NONE,
                    cluster.ends(List.of(cluster.topics().rejected())),
                    KafkaOptions.PATIENCE,
                    published::addAll);
            assertThat(published).hasSize(reports).isNotEmpty();
        }
    }

    private void produce(Cluster cluster, List<String> records, SplittableRandom random) throws Exception {
        RecordParser parser = new RecordParser(cluster.config());
        Map<String, Integer> partitions = new HashMap<>();
        try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
            for (String record : records) {
                String topic = cluster.inputTopics().get(record.startsWith("events") ? 0 : 1);
                int partition = random.nextInt(partitions.computeIfAbsent(
                        topic, unused -> cluster.partitions(topic).size()));
                boolean bad = random.nextInt(40) == 0;
                byte[] value =
                        record.substring(record.indexOf('\t') + (bad ? 2 : 1)).getBytes(UTF_8);
                producer.send(new ProducerRecord<>(topic, partition, ++stamp, null, value))
                        .get();
                rejected += bad ? 1 : 0;
                if (!bad) {
                    parser.parse(new Offsets.Partition(topic, partition), null, Slice.of(value))
                            .forEach(event -> history.add(new InputRecord(topic, stamp, event)));
                }
            }
        }
    }

    private static void addPartitions(Cluster cluster, int count) throws Exception {
        try (Admin admin = admin()) {
            for (String topic : cluster.inputTopics()) {
                admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(count)))
                        .all()
                        .get();
                await(() -> cluster.partitions(topic).size() == count);
            }
        }
    }

    private NaiveGraph checkService(Cluster cluster) throws IOException {
        Path out = folder.resolve("out.safetensors");
        Path members = folder.resolve("members.csv");
        command("snapshot", cluster, "--caught-up", "--timeout", 45, "--out", out, "--members", members)
                .succeeds();
        NaiveWindows windows = new NaiveWindows(cluster.config(), history);
        NaiveGraph graph = new NaiveGraph(cluster.config().schema(), windows.events());
        Promises.check(graph, cluster.config().condense(), Files.readAllBytes(out), Files.readAllBytes(members));
        assertThat(SnapshotFile.readHeader(out).reading().watermarks()).isEqualTo(windows.watermarks());
        assertThat(SnapshotFile.readHeader(out).rejected()).isEqualTo(rejected);
        return graph;
    }

    private void checkExport(Cluster cluster, NaiveGraph expected, Header snapshot, Object... options)
            throws IOException {
        Path whole = folder.resolve("whole.safetensors");
        command(
                        "export",
                        cluster,
                        Stream.concat(Stream.of("--out", whole), Stream.of(options))
                                .toArray())
                .succeeds();
        Exports.check(expected, whole);
        Tree metadata = Tree.parseJson(TensorReader.of(Files.readAllBytes(whole))
                .metadata()
                .get("dewpoint")
                .text());
        assertThat(metadata.get("rejected").count()).isEqualTo(snapshot.rejected());
        assertThat(Offsets.read(metadata.get("offsets"))).isEqualTo(snapshot.offsets());
    }
}
