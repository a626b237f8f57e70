package dev.dewpoint.kafka;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Tree;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The newest reports on the topic of rejected events. */
public final class RecentRejections {
    private static final int SHOWN = 20;
    private static final int MAX_CHARS = 500;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Cluster cluster;
    private Offsets read = Offsets.NONE;
    private final Deque<Object> newestFirst = new ArrayDeque<>();

    public RecentRejections(Cluster cluster) {
        this.cluster = cluster;
    }

    public synchronized List<Object> newestFirst() {
        List<String> topic = List.of(cluster.topics().rejected());
        Offsets ends = cluster.ends(topic);
        SortedMap<Offsets.Partition, Long> from = new TreeMap<>(ends.next());
        // The marker of a transaction may follow every report.
        from.replaceAll((partition, end) -> Math.max(read.of(partition), end - 2 * SHOWN));
        List<Object> found = new ArrayList<>();
        TopicScan.read(
                cluster,
                new Offsets(from),
                ends,
                PATIENCE,
                records -> records.forEach(record -> found.add(shortened(record))));
        read = ends;
        for (Object report : found) {
            newestFirst.addFirst(report);
            if (newestFirst.size() > SHOWN) {
                newestFirst.removeLast();
            }
        }
        return List.copyOf(newestFirst);
    }

    private static Map<String, Object> shortened(ConsumerRecord<byte[], byte[]> record) {
        Map<String, Object> report = new LinkedHashMap<>(Map.of("time", record.timestamp()));
        Tree.parseJson(record.value(), 0, record.value().length).children().forEach((name, field) -> {
            Object value = field.or("").value();
            report.put(
                    name,
                    value instanceof String text && text.length() > MAX_CHARS
                            ? text.substring(0, MAX_CHARS) + "..."
                            : requireNonNull(value));
        });
        return report;
    }
}
