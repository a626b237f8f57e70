package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Makes sure that no input record is passed over because it was deleted, or compacted away, before it was read. */
public final class InputGuard {
    public static final String OPTION = "--accept-missing-events";

    private final Cluster cluster;
    private final List<String> topics;
    private final Map<String, String> topicIds;
    private final boolean acceptMissing;

    /** What had been written when the reader set out. A reader that takes all of this reads the present. */
    private final Offsets present;

    /** Those of the last snapshot, where the broker has forgotten the group's. */
    private volatile Offsets remembered = Offsets.NONE;

    private boolean recalled;
    private Offsets goal = Offsets.NONE;
    private long goalMillis = System.currentTimeMillis();
    private long caughtUpMillis = goalMillis;

    /** {@code topicIds} are those that the state was read from. */
    public InputGuard(Cluster cluster, Map<String, String> topicIds, boolean acceptMissing) {
        this.cluster = cluster;
        this.topicIds = topicIds;
        this.acceptMissing = acceptMissing;
        topics = cluster.inputTopics();
        present = cluster.stableEnds(topics);
    }

    public boolean guards(String topic) {
        return topics.contains(topic);
    }

    /** For the service. {@code positions} are those at which a consumer has found nothing, if any. */
    public void check(Map<TopicPartition, Long> positions) {
        topicIds.forEach((topic, id) -> {
            if (!id.equals(cluster.topicId(topic))) {
                throw new Refusal(
                        "the topic " + topic + " was deleted and made again since the stored state was read "
                                + "from it; stop every instance and run dewpoint reset, to rebuild the state from what it holds now");
            }
        });
        SortedMap<Offsets.Partition, Long> failed = new TreeMap<>();
        positions.forEach((partition, offset) -> failed.put(Cluster.ours(partition), offset));
        failed.keySet().removeIf(partition -> !guards(partition.topic()));
        // In this order, as another instance may be reading, and records being deleted behind it.
        Offsets starts = cluster.starts(topics);
        Offsets committed = cluster.committed(topics);
        if (present.next().entrySet().stream()
                .anyMatch(end -> end.getValue() > 0 && !committed.next().containsKey(end.getKey()))) {
            recallLastSnapshot();
        }
        Offsets read = committed.max(new Offsets(failed)).max(remembered);
        if (!cluster.ends(topics).covers(read)) {
            throw new Refusal("an input topic has lost records that were read already; stop every instance and run "
                    + "dewpoint reset, to rebuild the state from what it holds now");
        }
        check(starts, read, "send those again, and go on with ");
    }

    /** Where the service goes on in a partition in which its group has no valid offset. Follows a {@link #check}. */
    public long resumeAt(TopicPartition partition) {
        return cluster.starts(List.of(partition.topic())).max(remembered).of(Cluster.ours(partition));
    }

    /** For the service, when it finds offsets of a compacted topic without records. */
    public void checkGap(String topic, TombstoneWatch tombstones) {
        refuseUnlessAccepted(
                tombstones.risk(cluster, topic),
                "stop every instance and run dewpoint reset, to rebuild the state from what it holds now, or go on with ");
    }

    /** For a reader that takes the graph from {@code read} to {@code until}; to be called before and after. */
    public void checkBetween(Offsets read, Offsets until) {
        checkFrom(read);
        if (!until.equals(goal)) {
            // All that was there when it set out for its last goal has been read.
            caughtUpMillis = read.sum() == 0 ? System.currentTimeMillis() : goalMillis;
            goal = until;
            goalMillis = System.currentTimeMillis();
        }
        Compaction.compactedInputs(cluster)
                .forEach((topic, settings) -> cluster.stableEnds(List.of(topic))
                        .next()
                        .forEach((partition, end) -> checkCompacted(
                                new Compaction(cluster, partition, settings),
                                read.of(partition),
                                until.of(partition),
                                end)));
    }

    /** For a reader that goes on from {@code read}. */
    public void checkFrom(Offsets read) {
        check(
                cluster.starts(topics),
                read,
                "take the graph from the running service with export --url, or send those again, and go on with ");
    }

    private void checkCompacted(Compaction compaction, long from, long until, long end) {
        Offsets.Partition partition = compaction.partition();
        if (from < until && until < present.of(partition) && compaction.mayHaveReplaced(from, until, end)) {
            refuseUnlessAccepted(
                    partition + " is compacted, and records before offset " + until
                            + " may have given way to later ones, so the graph would lack their events",
                    "take a newer snapshot, or go on with ");
        }
        String risk = Compaction.missedDeletes(partition.topic(), compaction.settings(), caughtUpMillis, true);
        if (risk != null && compaction.hasGaps(from, until)) {
            refuseUnlessAccepted(risk, "raise that setting, or go on with ");
        }
    }

    /** Once is enough, as a broker forgets offsets only while no instance runs. */
    private synchronized void recallLastSnapshot() {
        if (!recalled) {
            Manifest newest = SnapshotReader.newest(cluster);
            remembered = newest == null ? Offsets.NONE : newest.header().offsets();
            recalled = true;
        }
    }

    private void check(Offsets starts, Offsets read, String remedy) {
        starts.next().forEach((partition, start) -> {
            if (start > read.of(partition)) {
                refuseUnlessAccepted(
                        "the offsets " + read.of(partition) + " to " + (start - 1) + " of " + partition
                                + " are needed, but have been deleted, so the graph would lack their events",
                        remedy);
            }
        });
    }

    /** The option's name completes {@code remedy}. */
    private void refuseUnlessAccepted(@Nullable String loss, String remedy) {
        if (loss != null && !acceptMissing) {
            throw new Refusal(loss + "; " + remedy + OPTION);
        }
        if (loss != null && cluster.isFirstComplaintOf(loss)) {
            LoggerFactory.getLogger(InputGuard.class).warn("Going on, although {}", loss);
        }
    }
}
