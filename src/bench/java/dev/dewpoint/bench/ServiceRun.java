package dev.dewpoint.bench;

import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EpochFollower;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Replica;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** A service in a process of its own, and a consumer that follows it. */
final class ServiceRun implements AutoCloseable {
    private final Cluster cluster;
    private final Child service;
    private final EpochFollower follower;
    private final Replica replica = new Replica();
    private final EventSender sender;
    private long publishedBytes;
    private int snapshots;
    private double longestGapSeconds;

    ServiceRun(Cluster cluster, Child service) {
        this.cluster = cluster;
        this.service = service;
        cluster.createServiceTopics();
        follower = new EpochFollower(cluster, cluster.topics().snapshots());
        sender = new EventSender(cluster);
    }

    Child process() {
        return service;
    }

    long publishedBytes() {
        return publishedBytes;
    }

    int snapshots() {
        return snapshots;
    }

    double longestGapSeconds() {
        return longestGapSeconds;
    }

    /** Returns once the consumer holds a snapshot that covers every event, with the seconds that took. */
    double catchUp() throws IOException {
        long start = System.nanoTime();
        long last = start;
        Map<TopicPartition, Long> ends = cluster.highWatermarks(cluster.topics().events());
        while (replica.header() == null
                || ends.entrySet().stream()
                        .anyMatch(end -> replica.header()
                                        .offset(
                                                end.getKey().topic(),
                                                end.getKey().partition())
                                < end.getValue())) {
            service.checkAlive();
            Epoch epoch = follower.poll(Duration.ofMillis(200));
            if (epoch != null) {
                replica.add(epoch);
                publishedBytes += epoch.bytes() + epoch.manifest().encode().length;
                snapshots++;
                longestGapSeconds = Math.max(longestGapSeconds, (System.nanoTime() - last) / 1e9);
                last = System.nanoTime();
            }
        }
        replica.snapshot();
        return (System.nanoTime() - start) / 1e9;
    }

    /** The sorted seconds from the last acknowledgement of each burst until {@link #catchUp} returns. */
    double[] refresh(Churn churn, int events, int rounds, Duration apart) throws IOException, InterruptedException {
        double[] seconds = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            List<EventSender.Keyed> burst = churn.next(events);
            Thread.sleep(apart.toMillis());
            burst.forEach(sender::send);
            sender.flush();
            seconds[round] = catchUp();
        }
        Arrays.sort(seconds);
        return seconds;
    }

    @Override
    public void close() {
        sender.close();
        follower.close();
        service.close();
    }
}
