package dev.dewpoint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.IdentityCode;
import dev.dewpoint.graph.SchemaTree;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.kafka.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Stops a service from starting on state that was built for another schema, before it has read a single event. */
final class SchemaGuard {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int FORMAT = 1;

    private SchemaGuard() {}

    static void check(Cluster cluster) {
        Config config = cluster.config();
        int shards = cluster.partitions(cluster.topics().exchange()).size();
        if (shards != config.partitions()) {
            throw refusal("partitions", "was " + shards, config);
        }
        Map<String, Object> current = new TreeMap<>();
        SchemaTree.write(config.schema())
                .forEach((key, value) -> current.put(key, Long.toHexString(IdentityCode.tag(Tree.toJson(value)))));
        current.put("condense.method", config.condense().method().name());
        current.put("format", FORMAT);
        String topic = cluster.topics().schema();
        if (cluster.highWatermarks(topic).containsValue(0L)) {
            try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
                var unused = producer.send(new ProducerRecord<>(
                        topic, 0, null, Tree.toJson(current).getBytes(UTF_8)));
            }
        }
        // The first record decides, even where two instances have just raced to write one.
        Tree stored = Tree.parseJson(firstRecord(cluster, new TopicPartition(topic, 0)));
        if (stored.get("format").count() != FORMAT) {
            throw new Refusal("the state of " + config.name() + " was written by a later version of Dewpoint");
        }
        current.forEach((key, value) -> {
            if (!stored.get(key).text().equals(value.toString())) {
                throw refusal(
                        key,
                        key.contains(".") ? "was " + stored.get(key).text() : "was different, or in another order,",
                        config);
            }
        });
    }

    private static String firstRecord(Cluster cluster, TopicPartition partition) {
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
        try {
            consumer.assign(List.of(partition));
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(PATIENCE)) {
                return new String(record.value(), UTF_8);
            }
            throw new Refusal("cannot read the topic " + partition.topic());
        } finally {
            consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
        }
    }

    private static ConfigRefusal refusal(String key, String how, Config config) {
        return new ConfigRefusal(key + ": " + how + " when the state of " + config.name()
                + " was built; change it back, or choose a new name and send the events again");
    }
}
