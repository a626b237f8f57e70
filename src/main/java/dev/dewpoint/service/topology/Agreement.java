package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Terms;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.kafka.Group;
import dev.dewpoint.kafka.OwnTopics;
import dev.dewpoint.service.topology.StateClaim.Standing;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Settles which config an instance runs under. Each notes in the control log which one it was given, and runs under
 * the stored one. The first to see that all running instances were given the same stores that, and the others follow.
 */
final class Agreement {
    private static final Logger LOG = LoggerFactory.getLogger(Agreement.class);

    /** Instances without a lasting folder have a new name each time. */
    private static final int REMEMBERED_INSTANCES = 512;

    private final Cluster cluster;
    private final ControlLog log;
    private final String instance;
    private final Config own;
    private final String digest;
    private @Nullable StateClaim claim;

    Agreement(Cluster cluster, ControlLog log, String instance) {
        this.cluster = cluster;
        this.log = log;
        this.instance = instance;
        own = cluster.config();
        digest = Terms.of(own).digest();
    }

    /** Begins a lineage where there is none, and refuses a config that the stored state would not survive. */
    synchronized StateClaim current() {
        ControlLog.Entry entry = log.latest();
        StateClaim before = claim;
        if (before != null
                && before.entry().offset() == entry.offset()
                && !(before.standing() == Standing.PROPOSED && isUnanimous(entry))) {
            return before;
        }
        StateClaim settled = settle(entry);
        if (before == null || before.standing() != settled.standing()) {
            explain(settled.standing());
        }
        claim = settled;
        return settled;
    }

    private StateClaim settle(ControlLog.Entry latest) {
        for (ControlLog.Entry entry = latest; ; ) {
            if (entry.resetting()) {
                throw new Refusal("a reset is under way, or was cut short; run dewpoint reset to its end first");
            }
            boolean fresh = entry.lineage().isEmpty();
            Terms wanted = fresh ? Terms.of(own) : wantedAfter(entry);
            Terms terms = fresh ? Terms.of(own) : entry.terms().completedBy(own);
            if (wanted != null && !wanted.equals(terms) && isUnanimous(entry)) {
                terms = wanted;
            }
            Config config = terms.applyTo(own);
            ControlLog.Entry next = new ControlLog.Entry(
                    entry.offset(),
                    false,
                    fresh ? UUID.randomUUID().toString() : entry.lineage(),
                    entry.epochsBefore(),
                    terms,
                    prepareTopics(config, entry.topicIds()),
                    withThisInstance(entry.instances()));
            if (next.equals(entry)) {
                return new StateClaim(
                        entry,
                        config,
                        wanted == null
                                ? Standing.OVERTAKEN
                                : wanted.equals(terms) ? Standing.IN_FORCE : Standing.PROPOSED);
            }
            entry = log.replace(next);
        }
    }

    /** Null for an instance whose config has not changed since it last ran, but no longer fits. */
    private @Nullable Terms wantedAfter(ControlLog.Entry entry) {
        try {
            return Terms.of(entry.terms().continuedBy(own));
        } catch (ConfigRefusal e) {
            if (digest.equals(entry.instances().get(instance))) {
                return null;
            }
            throw e;
        }
    }

    private boolean isUnanimous(ControlLog.Entry entry) {
        return Group.of(cluster).instances().stream()
                .allMatch(other -> other.equals(instance)
                        || digest.equals(entry.instances().get(other)));
    }

    /** Creates those that are missing, and returns the ids of the input topics. */
    private Map<String, String> prepareTopics(Config config, Map<String, String> knownIds) {
        Cluster inForce = cluster.under(config);
        if (config.publish().members() && !own.publish().members()) {
            // The start checked only the topics of the instance's own config.
            new OwnTopics(inForce).checkForService();
        }
        inForce.createServiceTopics();
        int shards = cluster.partitions(cluster.topics().exchange()).size();
        if (shards != config.partitions()) {
            throw new ConfigRefusal("partitions: the topic " + cluster.topics().exchange() + " has " + shards
                    + "; set that, or stop every instance and run dewpoint reset");
        }
        Map<String, String> topicIds = new TreeMap<>(knownIds);
        inForce.inputTopics().forEach(topic -> topicIds.computeIfAbsent(topic, cluster::topicId));
        return topicIds;
    }

    private Map<String, String> withThisInstance(Map<String, String> known) {
        Map<String, String> instances = new LinkedHashMap<>(known);
        instances.remove(instance);
        instances.put(instance, digest);
        if (instances.size() > REMEMBERED_INSTANCES) {
            instances.remove(instances.keySet().iterator().next());
        }
        return instances;
    }

    private static void explain(Standing standing) {
        if (standing == Standing.PROPOSED) {
            LOG.info(
                    "This instance's config takes effect once every instance has it; until then it runs under the stored one");
        } else if (standing == Standing.OVERTAKEN) {
            LOG.warn(
                    "The config grew while this instance was away, so it runs under the stored one; give it that, or reset");
        }
    }
}
