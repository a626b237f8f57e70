package dev.dewpoint.service.topology;

import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EpochFollower;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows what the service has committed, on any instance. It reports each snapshot, and deletes what nobody needs:
 * exchanged messages that have been read, and all that came before the previous base.
 */
final class Housekeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final long PURGE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Cluster cluster;
    private final List<Thread> threads = new ArrayList<>();
    private final Consumer<Manifest> published;
    private final Consumer<Throwable> failures;
    private volatile boolean closed;

    Housekeeper(Cluster cluster, Consumer<Manifest> published, Consumer<Throwable> failures) {
        this.published = published;
        this.failures = failures;
        this.cluster = cluster;
        start(cluster.topics().snapshots());
        if (cluster.config().publish().members()) {
            start(cluster.topics().members());
        }
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
    }

    private void start(String topic) {
        Thread thread = new Thread(() -> follow(topic), "housekeeper");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, e) -> {
            if (!closed) {
                failures.accept(e);
            }
        });
        threads.add(thread);
        thread.start();
    }

    private void follow(String topic) {
        boolean snapshots = topic.equals(cluster.topics().snapshots());
        try (EpochFollower follower = new EpochFollower(cluster, topic)) {
            SortedMap<Offsets.Partition, Long> obsolete = new TreeMap<>();
            Offsets.Partition partition = new Offsets.Partition(topic, 0);
            long lastBaseOffset = 0;
            long endAtStart = cluster.ends(List.of(topic)).sum();
            boolean caughtUp = false;
            Manifest unreported = null;
            long purgedNanos = System.nanoTime();
            while (!closed) {
                Epoch epoch = follower.poll(POLL);
                if (epoch != null) {
                    unreported = snapshots ? epoch.manifest() : null;
                    if (epoch.manifest().base()) {
                        obsolete.put(partition, lastBaseOffset);
                        lastBaseOffset = epoch.firstOffset();
                    }
                    obsolete.putIfAbsent(partition, 0L);
                }
                // What is long past would look like a step back to whoever asks meanwhile.
                caughtUp = caughtUp || endAtStart == 0 || follower.hasReached(endAtStart);
                if (caughtUp && unreported != null) {
                    published.accept(unreported);
                    unreported = null;
                }
                if (!obsolete.isEmpty() && System.nanoTime() - purgedNanos > PURGE_NANOS) {
                    purgedNanos = System.nanoTime();
                    purge(obsolete, snapshots);
                }
            }
        }
    }

    /** Empties {@code obsolete} if it succeeds. */
    private void purge(SortedMap<Offsets.Partition, Long> obsolete, boolean withExchange) {
        try {
            if (withExchange) {
                obsolete.putAll(
                        cluster.committed(List.of(cluster.topics().exchange())).next());
            }
            cluster.deleteBefore(new Offsets(obsolete));
            obsolete.clear();
        } catch (KafkaException e) {
            if (!closed) {
                LOG.warn("Could not delete old records, and will try again: {}", e.getMessage());
            }
        }
    }
}
