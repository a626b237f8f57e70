package dev.dewpoint.kafka;

import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the service may have missed a delete on a compacted topic. A tombstone stays for the topic's
 * {@code delete.retention.ms} at least. So none is missed within that time of a moment whose records have all been read
 * since, or at which nothing had been read yet. This keeps the latest such moment, per topic.
 */
public final class TombstoneWatch {
    /** The moment is stored this often within the tombstones' time, so a restart loses little of it. */
    private static final int NOTES_PER_RETENTION = 10;

    private final ControlLog log;
    private final long startMillis = System.currentTimeMillis();
    private final Map<String, Deque<Sample>> unread = new HashMap<>();
    private final Map<String, Long> caughtUp = new ConcurrentHashMap<>();
    private volatile Map<String, TopicSettings> compacted = Map.of();
    private boolean lookedBack;
    private @Nullable Manifest lastSnapshot;

    private record Sample(long millis, Offsets ends) {}

    public TombstoneWatch(ControlLog log) {
        this.log = log;
    }

    public boolean watches(String topic) {
        return compacted.containsKey(topic);
    }

    /** To be called before any input is read, and then every second or so. */
    public synchronized void look(Cluster cluster) {
        Map<String, TopicSettings> found = Compaction.compactedInputs(cluster);
        if (!found.isEmpty() && !lookedBack) {
            lastSnapshot = SnapshotReader.newest(cluster);
            lookedBack = true;
        }
        found.forEach((topic, settings) -> advance(cluster, topic, settings));
        compacted = found;
    }

    /** For a reader that finds offsets of a watched topic without records. Null where that is harmless. */
    public @Nullable String risk(Cluster cluster, String topic) {
        if (overdue(topic) != null) {
            look(cluster);
        }
        return overdue(topic);
    }

    private @Nullable String overdue(String topic) {
        TopicSettings settings = compacted.get(topic);
        long since = caughtUp.getOrDefault(topic, 0L);
        return settings == null ? null : Compaction.missedDeletes(topic, settings, since, since >= startMillis);
    }

    private void advance(Cluster cluster, String topic, TopicSettings settings) {
        Sample now = new Sample(System.currentTimeMillis(), cluster.stableEnds(List.of(topic)));
        Deque<Sample> samples = unread.computeIfAbsent(topic, unused -> new ArrayDeque<>());
        if (!samples.isEmpty() && samples.getLast().ends().equals(now.ends())) {
            samples.removeLast();
        }
        samples.add(now);
        Manifest snapshot = lastSnapshot;
        Offsets read = cluster.committed(List.of(topic))
                .max(snapshot == null ? Offsets.NONE : snapshot.header().offsets());
        boolean untouched = now.ends().next().keySet().stream().allMatch(partition -> read.of(partition) == 0);
        Long noted = log.caughtUp().get(topic);
        // Without a note, as from the first release, the last snapshot is the best sign of when it was last read.
        long since = noted != null ? noted : snapshot == null ? 0 : snapshot.publishedMillis();
        while (!samples.isEmpty()
                && (untouched || read.covers(samples.getFirst().ends()))) {
            since = Math.max(since, samples.removeFirst().millis());
        }
        since = caughtUp.merge(topic, since, Math::max);
        long kept = settings.tombstoneMillis();
        if (kept >= Compaction.LEAST_MILLIS && (noted == null || since - noted > kept / NOTES_PER_RETENTION)) {
            log.noteCaughtUp(topic, since);
        }
    }
}
