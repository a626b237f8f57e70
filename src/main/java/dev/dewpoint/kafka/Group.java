package dev.dewpoint.kafka;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * The service's consumer group, as the broker sees it.
 *
 * @param instances the names of those that count as running
 * @param stable whether no rebalance is under way
 */
public record Group(Set<String> instances, boolean stable, Set<TopicPartition> assigned) {
    public static Group of(Cluster cluster) {
        try {
            ConsumerGroupDescription group = Cluster.await(cluster.admin()
                            .describeConsumerGroups(List.of(cluster.config().name()))
                            .all())
                    .values()
                    .iterator()
                    .next();
            return new Group(
                    group.members().stream().map(Group::instanceOf).collect(Collectors.toSet()),
                    group.groupState() == GroupState.STABLE,
                    group.members().stream()
                            .flatMap(member -> member.assignment().topicPartitions().stream())
                            .collect(Collectors.toSet()));
        } catch (GroupIdNotFoundException e) {
            return new Group(Set.of(), false, Set.of());
        }
    }

    /** Each thread of an instance has its name, with a number after it. */
    private static String instanceOf(MemberDescription member) {
        return member.groupInstanceId().orElse("").replaceFirst("-\\d+$", "");
    }
}
