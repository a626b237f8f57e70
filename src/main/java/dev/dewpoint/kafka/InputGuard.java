package dev.dewpoint.kafka;

import dev.dewpoint.io.Refusal;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.LoggerFactory;

/** Makes sure that no input record is passed over because it was deleted before it was read. */
public final class InputGuard {
    public static final String OPTION = "--accept-missing-events";

    private final Cluster cluster;
    private final List<String> topics;
    private final Map<String, String> topicIds;
    private final boolean acceptMissing;

    /** {@code topicIds} are those that the state was read from. */
    public InputGuard(Cluster cluster, Map<String, String> topicIds, boolean acceptMissing) {
        this.cluster = cluster;
        this.topicIds = topicIds;
        this.acceptMissing = acceptMissing;
        topics = cluster.inputTopics();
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
        Offsets read = cluster.committed(topics).max(new Offsets(failed));
        if (!cluster.ends(topics).covers(read)) {
            throw new Refusal("an input topic has lost records that were read already; stop every instance and run "
                    + "dewpoint reset, to rebuild the state from what it holds now");
        }
        // The broker may have forgotten the offsets of an idle service, which its last snapshot still has.
        Manifest newest = read.covers(starts) ? null : SnapshotReader.newest(cluster);
        check(starts, newest == null ? read : read.max(newest.header().offsets()));
    }

    /** For a reader that takes the graph from {@code read} to {@code until}. */
    public void checkBetween(Offsets read, Offsets until) {
        checkFrom(read);
    }

    /** For a reader that goes on from {@code read}. */
    public void checkFrom(Offsets read) {
        check(cluster.starts(topics), read);
    }

    private void check(Offsets starts, Offsets read) {
        starts.next().forEach((partition, start) -> {
            if (start > read.of(partition)) {
                String hole = "the offsets " + read.of(partition) + " to " + (start - 1) + " of " + partition
                        + " are needed, but have been deleted, so the graph would lack their events";
                if (!acceptMissing) {
                    throw new Refusal(hole + "; send those again, and go on with " + OPTION);
                }
                LoggerFactory.getLogger(InputGuard.class).warn("Going on, although {}", hole);
            }
        });
    }
}
