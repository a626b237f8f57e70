package dev.dewpoint.service.topology;

import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.StreamsConfig;

/** How Kafka Streams is set up. The config's {@code kafka} keys override the defaults, but not the guarantees. */
final class StreamsSettings {
    private static final String INSTANCE = "group.instance.id";
    private static final String MAIN_INSTANCE = "main.consumer." + INSTANCE;

    private StreamsSettings() {}

    /** The instance's name in its group: the user's, or else one that its folder keeps. */
    static String instance(Config config, StateFolder folder) throws IOException {
        return config.kafka().getOrDefault(MAIN_INSTANCE, config.kafka().getOrDefault(INSTANCE, folder.instanceId()));
    }

    static Properties of(Cluster cluster, Path stores, String instance) {
        Properties settings = new Properties();
        int cores = Runtime.getRuntime().availableProcessors();
        // These threads parse events; the shards' workers need the other cores.
        settings.put("num.stream.threads", Math.max(1, Math.min(cluster.config().partitions(), cores / 2)));

        settings.put("session.timeout.ms", 10_000);
        // A new instance takes over a shard once its copy has caught up, which is checked this often; the least
        // allowed.
        settings.put("probing.rebalance.interval.ms", 60_000);
        // Added input partitions are seen this soon.
        settings.put("main.consumer.metadata.max.age.ms", 2000);
        // A task of several input topics need not wait for one that is silent.
        settings.put("max.task.idle.ms", -1);
        // Without this, every crash wipes the stores and restores them from the changelog.
        settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
        settings.put("rocksdb.config.setter", RocksTuning.class);
        settings.put("statestore.cache.max.bytes", 0);
        // Events are handed over in bundles of a poll's size, and Streams holds few records as they are large.
        settings.put("max.poll.records", 20_000);
        settings.put("buffered.records.per.partition", 8);
        settings.put("max.partition.fetch.bytes", 4 << 20);
        settings.put("receive.buffer.bytes", -1);
        settings.put("send.buffer.bytes", -1);
        // Each exchange between shards waits for a commit, which retries until the last transaction has ended.
        settings.put("producer.linger.ms", 0);
        settings.put("producer.retry.backoff.ms", 2);
        settings.put("producer.batch.size", 64 * 1024);
        settings.put("enable.metrics.push", false);
        settings.putAll(cluster.config().kafka());
        // A restarted instance takes its own place at once, instead of waiting for its old self to time out.
        settings.remove(INSTANCE);
        settings.put(MAIN_INSTANCE, instance);

        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, cluster.config().name());
        settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrap());
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stores.toString());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        // The other protocol would make a consumer of its own, in place of the bundling one.
        settings.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
        settings.put("main.consumer.auto.offset.reset", "earliest");
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        return settings;
    }

    static KafkaClientSupplier clients(InputControl control, Hosts hosts) {
        return new KafkaClientSupplier() {
            @Override
            public Admin getAdmin(Map<String, Object> settings) {
                return Admin.create(settings);
            }

            @Override
            public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
                return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
            }

            @Override
            public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
                return new BundlingConsumer(settings, control, hosts::quietNanos);
            }

            @Override
            public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
                return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            }

            @Override
            public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
                return getRestoreConsumer(settings);
            }
        };
    }
}
