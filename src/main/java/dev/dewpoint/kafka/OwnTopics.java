package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Makes sure that the topics which the service writes to and purges are its own, and keep what it entrusts to them. */
public final class OwnTopics {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** How many offsets at each end of a partition a start looks at. A reset looks at all. */
    private static final int SAMPLE = 8;

    private static final Pattern EPOCH_KEY = Pattern.compile("\\d+/\\d+/(\\d+|manifest)");
    private static final Pattern ENTRY_KEY = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Set<String> REPORT_FIELDS = Set.of("reason", "topic", "partition", "offset");

    private final Cluster cluster;
    private final Topics topics;

    public OwnTopics(Cluster cluster) {
        this.cluster = cluster;
        topics = cluster.topics();
    }

    /** Before the service creates or writes anything. */
    public void checkForService() {
        checkNames();
        List<String> existing = cluster.existing(used());
        for (String topic : existing) {
            if (isForeign(topic, false)) {
                throw foreign(topic);
            }
        }
        TopicSettings.of(cluster, existing).forEach(this::checkSettings);
    }

    /** Refuses a table that reads one of them. */
    public void checkNames() {
        for (TableSpec table : cluster.config().tables()) {
            for (String own : topics.written()) {
                if (table.topic() != null && Topics.collide(table.topic(), own)) {
                    throw new ConfigRefusal("tables." + table.name() + ".topic: " + table.topic()
                            + " takes the name of Dewpoint's own topic " + own
                            + ", which it writes to and empties; give the service another name");
                }
            }
        }
    }

    /** Those that a reset may empty or delete. Refuses where one that the service needs has records of others. */
    List<String> removable() {
        List<String> existing = cluster.existing(topics.written());
        List<String> foreign =
                existing.stream().filter(topic -> isForeign(topic, true)).toList();
        foreign.stream().filter(used()::contains).findFirst().ifPresent(topic -> {
            throw foreign(topic);
        });
        return existing.stream().filter(topic -> !foreign.contains(topic)).toList();
    }

    static boolean isOfAnEpoch(ConsumerRecord<byte[], byte[]> record) {
        return isFragment(record, EPOCH_KEY);
    }

    static boolean isOfTheControlLog(ConsumerRecord<byte[], byte[]> record) {
        return record.key() == null && record.value() != null
                ? record.value().length == 0 || hasFields(record.value(), Set.of(ControlLog.CAUGHT_UP))
                : isFragment(record, ENTRY_KEY);
    }

    static ConfigRefusal foreign(String topic) {
        return new ConfigRefusal("name: the topic " + topic + " holds records that this service did not write, and "
                + "Dewpoint would write to it and empty it; give the service another name");
    }

    private List<String> used() {
        return topics.written().stream()
                .filter(topic -> cluster.config().publish().members() || !topic.equals(topics.members()))
                .toList();
    }

    private boolean isForeign(String topic, boolean whole) {
        List<String> names = List.of(topic);
        Offsets starts = cluster.starts(names);
        // A start must not wait for the transaction that its killed predecessor left open.
        Offsets ends = whole ? cluster.ends(names) : cluster.stableEnds(names);
        if (starts.covers(ends)) {
            return false;
        }
        if (topic.equals(topics.changelog())) {
            // Its records have no mark of their own, but none is written before the control log has a lineage.
            ControlLog.Entry entry = new ControlLog(cluster).latest();
            return entry.lineage().isEmpty() && !entry.resetting();
        }
        if (whole || ends.beyond(starts) <= 2 * SAMPLE) {
            return hasForeign(starts, ends);
        }
        return hasForeign(starts, shifted(starts, SAMPLE, starts, ends))
                || hasForeign(shifted(ends, -SAMPLE, starts, ends), ends);
    }

    private static Offsets shifted(Offsets offsets, int by, Offsets least, Offsets most) {
        SortedMap<Offsets.Partition, Long> next = new TreeMap<>(offsets.next());
        next.replaceAll(
                (partition, offset) -> Math.min(most.of(partition), Math.max(least.of(partition), offset + by)));
        return new Offsets(next);
    }

    private boolean hasForeign(Offsets from, Offsets to) {
        AtomicBoolean found = new AtomicBoolean();
        TopicScan.read(
                cluster,
                from,
                to,
                PATIENCE,
                records -> found.compareAndSet(false, !records.stream().allMatch(this::isOurs)),
                found::get);
        return found.get();
    }

    private boolean isOurs(ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            return false;
        }
        if (record.topic().equals(topics.exchange())) {
            return record.key() != null && record.key().length == 1 && record.key()[0] == record.partition();
        }
        if (record.topic().equals(topics.control())) {
            return isOfTheControlLog(record);
        }
        return record.topic().equals(topics.rejected())
                ? hasFields(record.value(), REPORT_FIELDS)
                : isOfAnEpoch(record);
    }

    private static boolean isFragment(ConsumerRecord<byte[], byte[]> record, Pattern key) {
        return record.key() != null
                && key.matcher(new String(record.key(), UTF_8)).matches()
                && record.value() != null
                && record.value().length > 0
                && (record.value()[0] == 0 || record.value()[0] == 1);
    }

    private static boolean hasFields(byte[] json, Set<String> fields) {
        try {
            return Tree.parseJson(json, 0, json.length).value() instanceof Map<?, ?> map
                    && map.keySet().containsAll(fields);
        } catch (Refusal e) {
            return false;
        }
    }

    private void checkSettings(String topic, TopicSettings settings) {
        boolean changelog = topic.equals(topics.changelog());
        // Fragments share their key, and some records have none.
        if (settings.compacts() && !changelog) {
            throw lossy(topic, settings.show(TopicSettings.POLICY), TopicSettings.POLICY + "=delete");
        }
        String limit = settings.retentionLimit();
        if (limit != null && !topic.equals(topics.rejected())) {
            throw changelog
                    ? lossy(
                            topic,
                            settings.show(TopicSettings.POLICY) + " and " + settings.show(limit),
                            TopicSettings.POLICY + "=compact")
                    : lossy(topic, settings.show(limit), limit + "=-1");
        }
    }

    private static Refusal lossy(String topic, String found, String remedy) {
        return new Refusal("the topic " + topic + " has " + found
                + ", by which the broker would drop what the service needs; set " + remedy + " on it");
    }
}
