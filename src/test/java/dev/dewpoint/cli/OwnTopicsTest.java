package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.service.Deployment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The service and a reset touch no topic but their own, and trust none that would lose their records. */
class OwnTopicsTest extends OnABroker {
    @ParameterizedTest
    @ValueSource(strings = {"gym.members", "gym_snapshots", "gym.control", "gym-shard-changelog"})
    void aTableCannotReadOneOfThem(String topic) throws Exception {
        Config config = source("gym")
                .set("tables.cites", "{topic: " + topic + ", edges: [{relation: cites, src: a, dst: b}]}")
                .resolve(EvolvingGraph.schema(2));
        assertThatThrownBy(() -> deploy(config))
                .isInstanceOf(ConfigRefusal.class)
                .hasMessageStartingWith("tables.cites.topic: " + topic);
        try (Cluster cluster = connect(config)) {
            command("reset", cluster).failsWith(2, "tables.cites.topic");
            assertThat(cluster.partitions("gym.control")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".members", ".snapshots", ".rejected", ".exchange", ".control", "-shard-changelog"})
    void oneWithRecordsOfOthersIsLeftAlone(String suffix) throws Exception {
        Config config = config("taken" + suffix.length() + suffix.charAt(1));
        String topic = config.name() + suffix;
        createTopic(topic, Map.of());
        try (Cluster cluster = connect(config)) {
            addRow(cluster, topic);
            assertThatThrownBy(() -> deploy(config))
                    .isInstanceOf(ConfigRefusal.class)
                    .hasMessageContaining(topic + " holds records");
            command("reset", cluster);
            assertUntouched(cluster, topic);
        }
    }

    @Test
    void recordsOfOthersAmongItsOwnStopTheServiceAndAReset() throws Exception {
        Config config = config("joined");
        try (Cluster cluster = connect(config)) {
            try (Deployment deployment = deploy(config)) {
                checkSnapshot(cluster, List.of());
                addRow(cluster, "joined.members");
                assertThatThrownBy(() ->
                                deployment.until(new CompletableFuture<>()).join())
                        .hasMessageContaining("joined.members holds records");
            }
            command("reset", cluster).failsWith(2, "joined.members holds records");
            assertThat(cluster.starts(List.of("joined.members", "joined.snapshots"))
                            .sum())
                    .isZero();
        }
    }

    @Test
    void aMembersTopicThatItDoesNotUseMayBeAnothers() throws Exception {
        Config config = source("club").set("publish.members", "false").resolve(EvolvingGraph.schema(2));
        createTopic("club.members", Map.of("cleanup.policy", "compact"));
        try (Cluster cluster = connect(config)) {
            addRow(cluster, "club.members");
            try (Deployment deployment = deploy(config)) {
                await(() -> get(deployment, "/readyz").equals("ok\n"));
            }
            assertThat(command("reset", cluster).succeeds().out()).contains("empty the topic club.snapshots");
            assertUntouched(cluster, "club.members");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "lossy1.snapshots, retention.ms, 604800000",
        "lossy2.exchange, retention.bytes, 1000000",
        "lossy3.control, cleanup.policy, compact",
        "lossy4.members, cleanup.policy, 'compact,delete'",
        "lossy5.rejected, cleanup.policy, compact",
        "lossy6-shard-changelog, retention.ms, 604800000"
    })
    void settingsThatWouldLoseStateAreRefused(String topic, String setting, String value) throws Exception {
        createTopic(topic, Map.of(setting, value));
        assertThatThrownBy(() -> deploy(config(topic.substring(0, "lossy1".length()))))
                .hasMessageContaining("the topic " + topic)
                .hasMessageContaining(setting + "=" + value);
    }

    private static void addRow(Cluster cluster, String topic) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
            producer.send(new ProducerRecord<>(topic, "7".getBytes(UTF_8), "{\"id\":7}".getBytes(UTF_8)))
                    .get();
        }
    }

    private static void assertUntouched(Cluster cluster, String topic) {
        assertThat(cluster.starts(List.of(topic)).sum()).isZero();
        assertThat(cluster.ends(List.of(topic)).sum()).isOne();
    }
}
