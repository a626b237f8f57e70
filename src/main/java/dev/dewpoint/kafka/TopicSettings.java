package dev.dewpoint.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The settings by which a broker removes a topic's records. */
record TopicSettings(Map<String, String> values) {
    static final String POLICY = TopicConfig.CLEANUP_POLICY_CONFIG;

    /** Some write "for ever" as a large number. */
    private static final Map<String, Long> NO_LIMIT = new TreeMap<>(Map.of(
            TopicConfig.RETENTION_MS_CONFIG,
            Duration.ofDays(36_500).toMillis(),
            TopicConfig.RETENTION_BYTES_CONFIG,
            Long.MAX_VALUE));

    /** Of those that exist, and whose settings the account may see. */
    static Map<String, TopicSettings> of(Cluster cluster, List<String> topics) {
        Map<String, TopicSettings> found = new TreeMap<>();
        cluster.admin()
                .describeConfigs(topics.stream()
                        .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                        .toList())
                .values()
                .forEach((topic, answer) -> {
                    try {
                        Map<String, String> values = new HashMap<>();
                        Cluster.await(answer).entries().forEach(entry -> values.put(entry.name(), entry.value()));
                        found.put(topic.name(), new TopicSettings(values));
                    } catch (UnknownTopicOrPartitionException e) {
                        // It has no records to lose.
                    } catch (AuthorizationException e) {
                        if (cluster.isFirstComplaintOf(topic.name())) {
                            LoggerFactory.getLogger(TopicSettings.class)
                                    .warn(
                                            "Cannot check the retention and compaction of {}; allow DescribeConfigs on it",
                                            topic.name());
                        }
                    }
                });
        return found;
    }

    boolean compacts() {
        return text(POLICY).contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    /** The setting by which old records are deleted, if any. */
    @Nullable
    String retentionLimit() {
        return NO_LIMIT.entrySet().stream()
                .filter(limit -> text(POLICY).contains(TopicConfig.CLEANUP_POLICY_DELETE))
                .filter(limit -> number(limit.getKey()) >= 0 && number(limit.getKey()) < limit.getValue())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** For how long a tombstone outlives the records that it has removed. */
    long tombstoneMillis() {
        return number(TopicConfig.DELETE_RETENTION_MS_CONFIG);
    }

    /** How old a record must be before it takes part in compaction. */
    long compactionLagMillis() {
        return number(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG);
    }

    String show(String key) {
        return key + "=" + text(key);
    }

    private String text(String key) {
        return values.getOrDefault(key, "-1");
    }

    private long number(String key) {
        return Long.parseLong(text(key));
    }
}
