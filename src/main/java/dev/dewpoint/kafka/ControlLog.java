package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Terms;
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
 *
 * <p>Between the entries are notes, which have no key: signs of life, and when a compacted input was last caught up with.
 */
public final class ControlLog {
    static final String CAUGHT_UP = "caught_up";

    private static final int FORMAT = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Cluster cluster;
    private final TopicPartition partition;
    private final Map<String, Fragments> pieces = new HashMap<>();
    private final Map<String, Long> caughtUp = new HashMap<>();
    private Offsets read = Offsets.NONE;
    private Entry latest = Entry.withoutState(-1, false, 0);
    private long signsOfLife;

    /**
     * What the state is, at one time.
     *
     * @param offset where it stands in the log; -1 before the first
     * @param resetting whether a reset has begun and not ended
     * @param lineage empty where there is no state
     * @param topicIds of the input topics that the state was read from
     * @param instances the digest of the config that each was last started with, the newest last
     */
    public record Entry(
            long offset,
            boolean resetting,
            String lineage,
            long epochsBefore,
            Terms terms,
            Map<String, String> topicIds,
            Map<String, String> instances) {
        public static Entry withoutState(long offset, boolean resetting, long epochsBefore) {
            return new Entry(offset, resetting, "", epochsBefore, Terms.NONE, Map.of(), Map.of());
        }

        public Tree settings() {
            return terms.tree();
        }
    }

    public ControlLog(Cluster cluster) {
        this.cluster = cluster;
        partition = new TopicPartition(cluster.topics().control(), 0);
    }

    public synchronized Entry latest() {
        readOn();
        return latest;
    }

    /** How many there have been. */
    public synchronized long signsOfLife() {
        readOn();
        return signsOfLife;
    }

    /** Per topic, the latest time given to {@link #noteCaughtUp}. */
    synchronized Map<String, Long> caughtUp() {
        readOn();
        return Map.copyOf(caughtUp);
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
        json.put("class_order", entry.terms().classOrder());
        json.put("encoder", entry.terms().encoder());
        json.put("topic_ids", entry.topicIds());
        json.put("instances", entry.instances());
        send(
                UUID.randomUUID().toString().getBytes(UTF_8),
                Fragments.split(Tree.toJson(json).getBytes(UTF_8)));
        return latest();
    }

    /** Tells the other instances that a restore is getting on. */
    public void signOfLife() {
        send(null, List.of(new byte[0]));
    }

    void noteCaughtUp(String topic, long millis) {
        send(null, List.of(Tree.toJson(Map.of(CAUGHT_UP, Map.of(topic, millis))).getBytes(UTF_8)));
    }

    private void readOn() {
        Offsets end = cluster.ends(List.of(partition.topic()));
        TopicScan.read(cluster, read, end, PATIENCE, records -> records.forEach(this::take));
        read = end;
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        if (!OwnTopics.isOfTheControlLog(record)) {
            throw OwnTopics.foreign(record.topic());
        }
        byte[] value = record.value();
        if (record.key() != null) {
            byte[] whole = pieces.computeIfAbsent(new String(record.key(), UTF_8), key -> new Fragments())
                    .join(value);
            Entry entry = whole == null ? null : decode(record.offset(), whole, latest.offset());
            latest = entry == null ? latest : entry;
        } else if (value.length == 0) {
            signsOfLife++;
        } else {
            Tree.parseJson(value, 0, value.length)
                    .get(CAUGHT_UP)
                    .children()
                    .forEach((topic, millis) -> caughtUp.merge(topic, millis.count(), Math::max));
        }
        // A scan that fails half way must not give a record twice.
        read = new Offsets(new TreeMap<>(Map.of(Cluster.ours(partition), record.offset() + 1)));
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
        return new Entry(
                offset,
                tree.get("resetting").flag(),
                tree.get("lineage").text(),
                tree.get("epochs_before").count(),
                new Terms(
                        tree.get("settings").value(),
                        tree.get("class_order").or(List.of()).list().stream()
                                .map(Tree::text)
                                .toList(),
                        tree.get("encoder").or("").text()),
                texts(tree.get("topic_ids")),
                texts(tree.get("instances")));
    }

    private static Map<String, String> texts(Tree tree) {
        Map<String, String> texts = new LinkedHashMap<>();
        tree.children().forEach((name, child) -> texts.put(name, child.text()));
        return texts;
    }
}
