package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EpochFollower;
import dev.dewpoint.kafka.TopicScan;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Replica;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.errors.InterruptException;

/** Follows a service from outside, and afterwards checks every snapshot that it saw against the input that it names. */
final class Witness implements AutoCloseable {
    private final Cluster cluster;
    private final List<Epoch> snapshots = new CopyOnWriteArrayList<>();
    private final List<Epoch> members = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Witness(Cluster cluster) {
        this.cluster = cluster;
        threads.execute(() -> follow(cluster.topics().snapshots(), snapshots));
        threads.execute(() -> follow(cluster.topics().members(), members));
    }

    int seen() {
        return snapshots.size();
    }

    Offsets covered() {
        return snapshots.isEmpty()
                ? Offsets.NONE
                : snapshots.get(snapshots.size() - 1).manifest().header().offsets();
    }

    void checkAll() {
        Config config = cluster.config();
        EventParser parser = new EventParser(config.schema());
        Map<Integer, List<Event>> input = new TreeMap<>();
        TopicScan.read(
                cluster,
                Offsets.NONE,
                covered(),
                KafkaOptions.PATIENCE,
                records -> records.forEach(
                        record -> input.computeIfAbsent(record.partition(), partition -> new ArrayList<>())
                                .add(parser.parse(record.value(), 0, record.value().length))));
        Replica graph = new Replica();
        Replica rows = new Replica();
        for (int at = 0; at < snapshots.size(); at++) {
            Header last = graph.header();
            graph.add(snapshots.get(at));
            rows.add(members.get(at));
            Header header = graph.header();
            assertThat(rows.header()).as("the members match").isEqualTo(header);
            assertThat(last == null || header.epoch() > last.epoch())
                    .as("epoch %d rises", header.epoch())
                    .isTrue();
            assertThat(last == null || header.offsets().covers(last.offsets()))
                    .as("offsets never fall")
                    .isTrue();
            List<Event> covered = new ArrayList<>();
            header.offsets()
                    .next()
                    .forEach((partition, offset) ->
                            covered.addAll(input.get(partition.number()).subList(0, offset.intValue())));
            Promises.check(
                    new NaiveGraph(config.schema(), covered), config.condense(), graph.snapshot(), rows.members());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void follow(String topic, List<Epoch> into) {
        try (EpochFollower follower = new EpochFollower(cluster, topic)) {
            while (true) {
                Optional.ofNullable(follower.poll(Duration.ofMillis(200))).ifPresent(into::add);
            }
        } catch (InterruptException e) {
            // Closed.
        }
    }
}
