package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.NaiveGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Tables through the service: as Debezium's topics, and replayed from a file. */
class ChangeStreamTest extends OnABroker {
    private static final String CONFIG = """
            name: changes
            nodes: {account: {}, branch: {implicit: true}}
            relations: {banks_at: {from: account, to: branch}}
            target: {type: account, classes: [a]}
            condense: {ratio: 1}
            partitions: 3
            publish: {interval: 0, members: true}
            tables:
              accounts:
                topic: db.accounts
                key: id
                node: {type: account, features: [{number: balance}, {date: opened}]}
                edges: [{relation: banks_at, dst: branch}]
                label: {column: kind}
            """;

    private static final String SCHEMA = """
            {'fields':[{'field':'after','fields':[{'field':'opened','name':'io.debezium.time.MicroTimestamp'},
            {'field':'balance','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}]}]}""";

    private final Map<String, List<Event>> expected = new TreeMap<>();
    private KafkaProducer<byte[], byte[]> producer;

    @Test
    void everyFormOfChangeReachesTheSnapshotAndTheExport() throws Exception {
        Config config = ConfigSource.ofText("test", CONFIG).resolve();
        try (Admin admin = admin();
                Cluster cluster = connect(config);
                KafkaProducer<byte[], byte[]> opened = cluster.producer()) {
            producer = opened;
            admin.createTopics(List.of(new NewTopic("db.accounts", 2, (short) 1)))
                    .all()
                    .get();
            try (Deployment deployment = deploy(config)) {
                produce(
                        0,
                        "{'id':1}",
                        "{'schema':" + SCHEMA + ",'payload':" + change("r", 10, row(1, "'MDk='", 86_400_000_000L, "x"))
                                + "}");
                expect(1, 123.45f, 1, "x");
                produce(1, "{'id':2}", change("c", 11, row(2, "{'scale':1,'value':'/w=='}", 19_000, "x")));
                expect(2, -0.1f, 19_000, "x");
                produce(0, "3", row(3, "'7.5'", "'1970-01-03'", "y"));
                expect(3, 7.5f, 2, "y");
                produce(1, "{'id':4}", change("c", 12, row(4, 1, 1, "y")));
                expect(4, 1, 1, "y");
                produce(0, "{'id':5}", change("c", 13, row(5, "'MDk='", 1, "y")));
                assertThat(check(deployment.cluster()).get("rejected").count())
                        .as("a decimal without its scale")
                        .isOne();
            }
            try (Deployment deployment = deploy(config)) {
                produce(0, "{'id':1}", change("u", 20, row(1, 2, 1, "z")));
                expect(1, 2, 1, "z");
                produce(1, "{'id':2}", "{'op':'d','before':{'id':2,'balance':null},'after':null,'source':{'lsn':21}}");
                produce(0, "3", null);
                expected.keySet().removeAll(List.of("2", "3"));
                check(deployment.cluster());

                // On the other partition, a later row comes before the truncate, and an earlier one after it.
                produce(1, "{'id':6}", change("c", 31, row(6, 6, 6, "x")));
                expect(6, 6, 6, "x");
                check(deployment.cluster());
                produce(0, null, "{'op':'t','source':{'lsn':30}}");
                expected.keySet().retainAll(List.of("6"));
                check(deployment.cluster());
                produce(1, "{'id':7}", change("c", 29, row(7, 7, 7, "x")));
                check(deployment.cluster());
                produce(1, "{'id':6}", "{'id':6,'__deleted':'true'}");
                expected.clear();
                check(deployment.cluster());
            }
        }
    }

    @Test
    void aFileIsReplayedInTheOrderOfAColumnAtAGivenRate() throws Exception {
        Config config = ConfigSource.ofText("test", CONFIG.replace("topic: db.accounts", "time: opened"))
                .set("name", "replayed")
                .resolve();
        Path csv = Files.writeString(
                folder.resolve("accounts.csv"),
                "id,balance,opened,branch,kind\n1,1,3-Jan-70,new,a\n1,1,1970-01-02,old,a\n2,5,,x,a\n");
        try (Deployment deployment = deploy(config)) {
            long start = System.nanoTime();
            assertThat(command("send", deployment.cluster(), csv, "--order-by", "Opened", "--rate", 10)
                            .succeeds()
                            .out())
                    .startsWith("Sent 9 events");
            assertThat(System.nanoTime() - start).isGreaterThan(TimeUnit.MILLISECONDS.toNanos(800));
            expect(1, 1, 2, "new");
            expect(2, 5, 0, "x");
            check(deployment.cluster());
        }
    }

    @Test
    void sendingAChangedRowRetractsWhatItHadHoweverLargeItWas() throws Exception {
        Config config = ConfigSource.ofText(
                        "test", CONFIG.replace("topic: db.accounts", "columns: {branch: {split: /}}"))
                .set("name", "resent")
                .resolve();
        List<String> many = IntStream.range(0, 600)
                .mapToObj(number -> "b".repeat(4000) + number)
                .toList();
        try (Deployment deployment = deploy(config)) {
            for (List<String> branches : List.of(many, List.of("y"))) {
                Path json = Files.writeString(
                        folder.resolve("accounts.jsonl"),
                        (row(2, 2, "'1970-01-02'", branches.get(0)) + "\n"
                                        + row(1, 1, "'1970-01-02'", String.join("/", branches)))
                                .replace('\'', '"'));
                command("send", deployment.cluster(), json).succeeds();
                expect(1, 1, 1, branches.toArray(String[]::new));
                expect(2, 2, 1, branches.get(0));
                check(deployment.cluster());
            }
        }
    }

    private Tree check(Cluster cluster) throws IOException {
        List<Event> events = expected.values().stream().flatMap(List::stream).toList();
        Tree metadata = checkSnapshot(cluster, events);
        command("export", cluster, "--out", folder.resolve("whole")).succeeds();
        Exports.check(new NaiveGraph(cluster.config().schema(), events), folder.resolve("whole"));
        return metadata;
    }

    private void expect(int number, float balance, float days, String... branches) {
        String id = Integer.toString(number);
        List<Event> events = new ArrayList<>(List.of(
                new Event.Node(0, id, new float[] {balance, days}, false),
                new Event.Label(id, new int[] {0}, Split.TRAIN, false)));
        Stream.of(branches).forEach(branch -> events.add(new Event.Edge(0, id, branch, "", false)));
        expected.put(id, events);
    }

    private void produce(int partition, String key, String value) throws Exception {
        Function<String, byte[]> json =
                text -> text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
        producer.send(new ProducerRecord<>("db.accounts", partition, json.apply(key), json.apply(value)))
                .get();
    }

    private static String change(String op, int lsn, String after) {
        return "{'op':'%s','before':null,'after':%s,'source':{'lsn':%d}}".formatted(op, after, lsn);
    }

    private static String row(int id, Object balance, Object opened, String branch) {
        return "{'id':%d,'balance':%s,'opened':%s,'branch':'%s','kind':'a'}".formatted(id, balance, opened, branch);
    }
}
