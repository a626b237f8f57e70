package dev.dewpoint.kafka;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.snapshot.Manifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Removes all that the service has derived from its input, so that its next start rebuilds it. Input is not touched. */
public final class Reset {
    /** An instance that was killed counts as a member for its session's timeout. */
    private static final Duration MEMBER_PATIENCE = Duration.ofSeconds(20);

    private final Cluster cluster;

    public Reset(Cluster cluster) {
        this.cluster = cluster;
        new OwnTopics(cluster).checkNames();
    }

    public boolean hasState() {
        return !cluster.partitions(cluster.topics().control()).isEmpty();
    }

    /** Returns the steps that it took, or for a {@code dryRun} would take. */
    public List<String> run(boolean dryRun) {
        if (!dryRun) {
            awaitNoMembers();
        }
        Topics topics = cluster.topics();
        List<String> removable = new OwnTopics(cluster).removable();
        List<String> deleted = Stream.of(topics.exchange(), topics.changelog())
                .filter(removable::contains)
                .toList();
        // Emptied and not deleted, so that their consumers go on, and see the new lineage.
        List<String> emptied = Stream.of(topics.snapshots(), topics.members(), topics.rejected())
                .filter(removable::contains)
                .toList();
        if (!dryRun) {
            remove(deleted, emptied);
        }
        List<String> steps = new ArrayList<>();
        deleted.forEach(topic -> steps.add("delete the topic " + topic));
        emptied.forEach(topic -> steps.add("empty the topic " + topic));
        steps.add("forget the offsets of the consumer group " + cluster.config().name());
        cluster.inputTopics().forEach(topic -> steps.add("keep the topic " + topic));
        return steps;
    }

    /** May be cut short and run again. The service refuses to start in between. */
    private void remove(List<String> deleted, List<String> emptied) {
        ControlLog log = new ControlLog(cluster);
        ControlLog.Entry before = log.latest();
        Manifest newest = SnapshotReader.newest(cluster);
        long epochs = Math.max(
                before.epochsBefore(), newest == null ? 0 : newest.header().epoch());
        ControlLog.Entry begun = log.replace(ControlLog.Entry.withoutState(before.offset(), true, epochs));
        if (!begun.resetting()) {
            throw new Refusal("an instance has just started; stop it, and try again");
        }
        try {
            Cluster.await(cluster.admin()
                    .deleteConsumerGroups(List.of(cluster.config().name()))
                    .all());
        } catch (GroupIdNotFoundException e) {
            // The service never ran, or an earlier try came this far.
        }
        Cluster.await(cluster.admin().deleteTopics(deleted).all());
        cluster.deleteBefore(cluster.ends(emptied));
        while (!cluster.existing(deleted).isEmpty()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        log.replace(ControlLog.Entry.withoutState(begun.offset(), false, epochs));
    }

    private void awaitNoMembers() {
        for (long start = System.nanoTime();
                cluster.instances() > 0;
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200))) {
            if (System.nanoTime() - start > MEMBER_PATIENCE.toNanos()) {
                throw new Refusal(
                        "the service is running; stop every instance, and wait for its session to time out. Nothing was changed");
            }
        }
    }
}
