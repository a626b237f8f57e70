package dev.dewpoint.service.topology;

import dev.dewpoint.config.Config;
import dev.dewpoint.core.epoch.Setup;
import dev.dewpoint.kafka.Topics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;

/** Two sub-topologies: ingest, with a task per input partition, and the shards, with a task per exchange partition. */
@SuppressWarnings("removal") // StreamPartitioner's only abstract method is marked for removal.
final class ServiceTopology {

    static final String BATCHES_OUT = "batches-out";
    static final String REJECTED_OUT = "rejected-out";
    static final String EXCHANGE_OUT = "exchange-out";
    static final String SNAPSHOTS_OUT = "snapshots-out";
    static final String MEMBERS_OUT = "members-out";

    private static final StreamPartitioner<byte[], byte[]> BY_SHARD =
            (topic, key, value, count) -> Optional.of(Set.of((int) key[0]));
    private static final StreamPartitioner<byte[], byte[]> FIRST = (topic, key, value, count) -> Optional.of(Set.of(0));

    /** Keys are seldom written twice, but often deleted. Small segments let the broker reclaim those soon. */
    private static final Map<String, String> CHANGELOG =
            Map.of("segment.bytes", Integer.toString(32 << 20), "delete.retention.ms", "3600000");

    private ServiceTopology() {}

    static Topology build(Setup setup, List<String> inputTopics, Hosts hosts) {
        Config config = setup.config();
        Topics topics = new Topics(config.name());
        Topology topology = new Topology()
                // With a policy of its own, Streams leaves it to the consumer to report a position that is gone.
                .addSource(AutoOffsetReset.earliest(), "events-in", inputTopics.toArray(String[]::new))
                .addProcessor("ingest", () -> new IngestProcessor(config), "events-in")
                .addSink(BATCHES_OUT, topics.exchange(), BY_SHARD, "ingest")
                .addSource("exchange-in", topics.exchange())
                .addProcessor("shard", () -> new ShardProcessor(setup, hosts), "exchange-in")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                        Stores.persistentKeyValueStore(Topics.STORE),
                                        Serdes.String(),
                                        Serdes.ByteArray())
                                .withLoggingEnabled(CHANGELOG),
                        "shard")
                .addSink(EXCHANGE_OUT, topics.exchange(), BY_SHARD, "shard")
                .addSink(REJECTED_OUT, topics.rejected(), FIRST, "shard")
                .addSink(SNAPSHOTS_OUT, topics.snapshots(), FIRST, "shard");
        return config.publish().members() ? topology.addSink(MEMBERS_OUT, topics.members(), FIRST, "shard") : topology;
    }

    static Record<byte[], byte[]> toShard(int shard, byte[] message) {
        return new Record<>(new byte[] {(byte) shard}, message, System.currentTimeMillis());
    }
}
