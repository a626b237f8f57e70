package dev.dewpoint.service.topology;

import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.Group;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows who reads which partition. It logs the changes, and notices an input partition that nobody reads. */
final class Assignments {
    private static final Logger LOG = LoggerFactory.getLogger(Assignments.class);

    /** Kafka's own rebalance gets this many looks to come first. */
    private static final int PATIENCE_LOOKS = 4;

    private final Cluster cluster;
    private final Set<TopicPartition> inputs;
    private Set<TopicPartition> own = Set.of();
    private int unassignedLooks;

    Assignments(Cluster cluster) {
        this.cluster = cluster;
        inputs = inputs();
    }

    /**
     * Whether a rebalance is needed. An instance that takes its old place in the group causes none, even where
     * partitions or tables were added while it was away.
     */
    boolean look(KafkaStreams streams) {
        Set<TopicPartition> added = inputs();
        added.removeAll(inputs);
        if (inputs.addAll(added)) {
            LOG.info("Found new input partitions: {}", list(added));
        }
        if (streams.state() == KafkaStreams.State.RUNNING) {
            Set<TopicPartition> before = own;
            own = streams.metadataForLocalThreads().stream()
                    .flatMap(thread -> thread.activeTasks().stream())
                    .flatMap(task -> task.topicPartitions().stream())
                    .collect(Collectors.toSet());
            if (!own.equals(before)) {
                LOG.info("Assigned {}", own.isEmpty() ? "nothing" : list(own));
            }
        }
        Group group = Group.of(cluster);
        unassignedLooks = group.stable() && !group.assigned().containsAll(inputs) ? unassignedLooks + 1 : 0;
        return unassignedLooks > 0 && unassignedLooks % PATIENCE_LOOKS == 0;
    }

    private Set<TopicPartition> inputs() {
        return cluster.inputTopics().stream()
                .flatMap(topic -> cluster.partitions(topic).stream())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private String list(Collection<TopicPartition> partitions) {
        return partitions.stream()
                .collect(Collectors.groupingBy(
                        partition ->
                                partition.topic().equals(cluster.topics().exchange()) ? "shards" : partition.topic(),
                        TreeMap::new,
                        Collectors.mapping(TopicPartition::partition, Collectors.toCollection(TreeSet::new))))
                .entrySet()
                .stream()
                .map(topic -> topic.getKey() + " " + topic.getValue())
                .collect(Collectors.joining(", "));
    }
}
