package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.io.Fragments;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topic that says what the stored state was built for. Each entry names the one that it replaces, and counts only
 * if that was still the latest. So of two instances that write at once, every reader agrees which has won.
 */
public final class ControlLog {
    private static final int FORMAT = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Cluster cluster;
    private final TopicPartition partition;

    /**
     * What the state is, at one time.
     *
     * @param offset where it stands in the log; -1 before the first
     * @param resetting whether a reset has begun and not ended
     * @param lineage empty where there is no state
     * @param topicIds of the input topics that the state was read from
     */
    public record Entry(
            long offset,
            boolean resetting,
            String lineage,
            long epochsBefore,
            Tree settings,
            Map<String, String> topicIds) {
        public static Entry withoutState(long offset, boolean resetting, long epochsBefore) {
            return new Entry(offset, resetting, "", epochsBefore, new Tree("", null), Map.of());
        }
    }

    public ControlLog(Cluster cluster) {
        this.cluster = cluster;
        partition = new TopicPartition(cluster.topics().control(), 0);
    }

    public long end() {
        return cluster.ends(List.of(partition.topic())).sum();
    }

    public Entry latest() {
        Entry[] latest = {Entry.withoutState(-1, false, 0)};
        Map<String, Fragments> pieces = new HashMap<>();
        TopicScan.read(cluster, Offsets.NONE, cluster.ends(List.of(partition.topic())), PATIENCE, records -> {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                byte[] whole = record.key() == null
                        ? null
                        : pieces.computeIfAbsent(new String(record.key(), UTF_8), key -> new Fragments())
                                .join(record.value());
                Entry entry = whole == null ? null : decode(record.offset(), whole, latest[0].offset());
                latest[0] = entry == null ? latest[0] : entry;
            }
        });
        return latest[0];
    }

    /** Tries to replace the entry at {@code entry.offset()}, and returns whichever is then the latest. */
    public Entry replace(Entry entry) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("format", FORMAT);
        json.put("replaces", entry.offset());
        json.put("resetting", entry.resetting());
        json.put("lineage", entry.lineage());
        json.put("epochs_before", entry.epochsBefore());
        json.put("settings", entry.settings().value());
        json.put("topic_ids", entry.topicIds());
        send(
                UUID.randomUUID().toString().getBytes(UTF_8),
                Fragments.split(Tree.toJson(json).getBytes(UTF_8)));
        return latest();
    }

    /** Moves the end of the log, which tells the other instances that a restore is getting on. */
    public void signOfLife() {
        send(null, List.of(new byte[0]));
    }

    private void send(byte @Nullable [] key, List<byte[]> values) {
        try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
            for (byte[] value : values) {
                Cluster.await(producer.send(new ProducerRecord<>(partition.topic(), 0, key, value)));
            }
        }
    }

    static @Nullable Entry decode(long offset, byte[] json, long latestOffset) {
        Tree tree = Tree.parseJson(new String(json, UTF_8));
        if (tree.get("format").count() != FORMAT) {
            throw new Refusal("the stored state was written by a later version of Dewpoint");
        }
        if (tree.get("replaces").whole(-1, Long.MAX_VALUE) != latestOffset) {
            return null;
        }
        Map<String, String> topicIds = new TreeMap<>();
        tree.get("topic_ids").children().forEach((topic, id) -> topicIds.put(topic, id.text()));
        return new Entry(
                offset,
                tree.get("resetting").flag(),
                tree.get("lineage").text(),
                tree.get("epochs_before").count(),
                new Tree("", tree.get("settings").value()),
                topicIds);
    }
}
