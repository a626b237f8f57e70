package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Replica;
import dev.dewpoint.snapshot.Snapshot;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows a service's snapshot topic, and always gives a whole, committed snapshot. A slow caller skips those in
 * between. Serves one thread.
 */
public final class SnapshotReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Cluster cluster;
    private final EpochFollower follower;
    private final Replica replica = new Replica();
    private long end = -1;
    private boolean current;
    private @Nullable Manifest given;

    public SnapshotReader(Cluster cluster) {
        this.cluster = cluster;
        follower = new EpochFollower(cluster, cluster.topics().snapshots());
    }

    /** Of the newest snapshot that is committed now; null where there is none. */
    public static @Nullable Manifest newest(Cluster cluster) {
        if (cluster.ends(List.of(cluster.topics().snapshots())).sum() == 0) {
            return null;
        }
        try (SnapshotReader reader = new SnapshotReader(cluster)) {
            Manifest newest = null;
            for (long start = System.nanoTime(); !reader.isCurrent(); newest = reader.catchUp(POLL)) {
                if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(5)) {
                    throw new Refusal("cannot read " + cluster.topics().snapshots() + " to its end");
                }
            }
            return newest;
        }
    }

    /**
     * The newest snapshot, or null if there is no new one within {@code patience}. The next call may change it in
     * place. After a reset of the service, its header has another lineage.
     */
    public @Nullable Snapshot next(Duration patience) {
        long start = System.nanoTime();
        do {
            Manifest newest = catchUp(Collections.min(List.of(patience, POLL)));
            if (current && newest != null && !newest.equals(given)) {
                given = newest;
                return snapshot();
            }
        } while (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0);
        return null;
    }

    @Override
    public void close() {
        follower.close();
    }

    /** Reads on for a moment, without decoding, and returns the manifest that it has come to. */
    @Nullable
    Manifest catchUp(Duration patience) {
        if (current || end < 0) {
            // What the consumer has fetched ahead may be old by now, so the broker is asked.
            end = cluster.ends(List.of(cluster.topics().snapshots())).sum();
        }
        for (Epoch epoch = follower.poll(patience); epoch != null; epoch = follower.take()) {
            replica.add(epoch);
        }
        current = end == 0 || follower.hasReached(end);
        return replica.header() == null ? null : replica.manifest();
    }

    /** Whether the last {@link #catchUp} came to the end that the topic had when it set out. */
    boolean isCurrent() {
        return current;
    }

    Snapshot snapshot() {
        return replica.snapshot();
    }
}
