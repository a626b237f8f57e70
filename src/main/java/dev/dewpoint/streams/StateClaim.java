package dev.dewpoint.streams;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.StoredConfig;
import dev.dewpoint.epoch.Setup;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.snapshot.Offsets;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** Joins an instance to the stored state: begins a lineage where there is none, and otherwise checks that it may go on. */
record StateClaim(Setup setup, Map<String, String> topicIds) {
    static StateClaim make(Cluster cluster) {
        ControlLog log = new ControlLog(cluster);
        ControlLog.Entry entry = log.latest();
        while (true) {
            if (entry.resetting()) {
                throw new Refusal("a reset is under way, or was cut short; run dewpoint reset to its end first");
            }
            boolean fresh = entry.lineage().isEmpty();
            Config config = fresh ? cluster.config() : StoredConfig.continuing(entry.settings(), cluster.config());
            cluster.createServiceTopics();
            int shards = cluster.partitions(cluster.topics().exchange()).size();
            if (shards != config.partitions()) {
                throw new ConfigRefusal(
                        "partitions: the topic " + cluster.topics().exchange() + " has " + shards
                                + "; set that, or stop every instance and run dewpoint reset");
            }
            Map<String, String> topicIds = new TreeMap<>(entry.topicIds());
            cluster.inputTopics().forEach(topic -> topicIds.computeIfAbsent(topic, cluster::topicId));
            Tree settings = Tree.parseJson(Tree.toJson(StoredConfig.of(config)));
            if (Objects.equals(settings.value(), entry.settings().value()) && topicIds.equals(entry.topicIds())) {
                Offsets partitions = cluster.stableEnds(cluster.inputTopics());
                return new StateClaim(new Setup(config, entry.lineage(), entry.epochsBefore(), partitions), topicIds);
            }
            String lineage = fresh ? UUID.randomUUID().toString() : entry.lineage();
            entry = log.replace(
                    new ControlLog.Entry(entry.offset(), false, lineage, entry.epochsBefore(), settings, topicIds));
        }
    }
}
