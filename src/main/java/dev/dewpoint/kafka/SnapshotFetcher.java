package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Replica;
import dev.dewpoint.snapshot.Snapshot;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Gets one snapshot from a service's topics, and its members if wanted, within a time limit. */
public final class SnapshotFetcher {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Cluster cluster;
    private final Duration patience;
    private final long startNanos = System.nanoTime();

    public SnapshotFetcher(Cluster cluster, Duration patience) {
        this.cluster = cluster;
        this.patience = patience;
    }

    /** The newest snapshot. With {@code caughtUp}, waits for one that covers every event sent so far. */
    public Snapshot newest(boolean caughtUp, Progress progress) {
        String topic = cluster.topics().snapshots();
        Offsets sent = caughtUp ? cluster.ends(cluster.inputTopics()) : Offsets.NONE;
        awaitTopic(topic);
        try (SnapshotReader reader = new SnapshotReader(cluster)) {
            while (true) {
                Manifest manifest = reader.catchUp(POLL);
                Header header = manifest == null ? null : manifest.header();
                if (header != null && reader.isCurrent() && header.offsets().covers(sent)) {
                    return reader.snapshot();
                }
                if (header != null && caughtUp) {
                    progress.report("Catching up", sent.sum() - sent.beyond(header.offsets()), sent.sum());
                }
                checkTime(
                        header == null
                                ? "no snapshot came on " + topic
                                : "the newest snapshot, epoch " + header.epoch() + ", did not yet cover every event");
            }
        }
    }

    public Members membersOf(Snapshot snapshot) {
        Header header = snapshot.header();
        if (!header.setting("publish").get("members").flag()) {
            throw new Refusal("the service publishes no members; run it with --set publish.members=true");
        }
        Replica replica = new Replica();
        try (EpochFollower follower =
                new EpochFollower(cluster, cluster.topics().members())) {
            while (true) {
                Epoch epoch = follower.poll(POLL);
                if (epoch != null && epoch.number() > header.epoch()) {
                    throw new Refusal("the members of epoch " + header.epoch()
                            + " were replaced while they were read; try again");
                }
                if (epoch != null) {
                    replica.add(epoch);
                    if (epoch.number() == header.epoch()) {
                        return replica.members();
                    }
                }
                checkTime("the members of epoch " + header.epoch() + " did not come");
            }
        }
    }

    private void awaitTopic(String topic) {
        while (cluster.partitions(topic).isEmpty()) {
            checkTime("the topic " + topic + " did not appear");
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private void checkTime(String whatFailed) {
        if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(patience) > 0) {
            throw new Refusal(whatFailed + " within " + patience.toSeconds() + " s; is the service running?");
        }
    }
}
