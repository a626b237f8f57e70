package dev.dewpoint.bench;

import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.EpochFollower;
import dev.dewpoint.kafka.EventSender;
import dev.dewpoint.snapshot.Epoch;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Replica;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A service in a process of its own, and a consumer that follows it. */
final class ServiceRun implements AutoCloseable {
    private final Cluster cluster;
    private Child service;
    private final Figures work = new Figures();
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
        Offsets ends = cluster.ends(cluster.inputTopics());
        while (replica.header() == null || !replica.header().offsets().covers(ends)) {
            service.checkAlive();
            Epoch epoch = follower.poll(Duration.ofMillis(200));
            if (epoch != null) {
                replica.add(epoch);
                publishedBytes += epoch.bytes() + epoch.manifest().encode().length;
                snapshots++;
                work.add(epoch.manifest().figures());
                longestGapSeconds = Math.max(longestGapSeconds, (System.nanoTime() - last) / 1e9);
                last = System.nanoTime();
            }
        }
        replica.snapshot();
        return (System.nanoTime() - start) / 1e9;
    }

    /** The largest shard's part of the state, and of the work so far, where 1 is an even share. */
    double[] imbalance() {
        return Stream.of(replica.manifest().figures().of(Figure.STATE_BYTES), work.of(Figure.WORK_SECONDS))
                .map(shards ->
                        shards.values().stream().mapToDouble(value -> value).summaryStatistics())
                .mapToDouble(shards -> shards.getMax() / shards.getAverage())
                .toArray();
    }

    /** Kills the service, and returns the seconds until a new one has published events sent meanwhile. */
    double restart(Churn churn, Callable<Child> start) throws Exception {
        service.kill();
        churn.next(100).forEach(sender::send);
        sender.flush();
        service = start.call();
        catchUp();
        return service.seconds();
    }

    /** The seconds from the last acknowledgement of each burst until {@link #catchUp} returns. */
    double[] refresh(Churn churn, int events, int rounds, Duration apart) throws IOException, InterruptedException {
        double[] seconds = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            List<EventSender.Keyed> burst = churn.next(events);
            Thread.sleep(apart.toMillis());
            burst.forEach(sender::send);
            sender.flush();
            seconds[round] = catchUp();
        }
        return seconds;
    }

    @Override
    public void close() {
        sender.close();
        follower.close();
        service.close();
    }
}
