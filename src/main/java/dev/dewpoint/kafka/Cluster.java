package dev.dewpoint.kafka;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The Kafka cluster of one application: makes its clients, and its topics. */
public final class Cluster implements AutoCloseable {
    public static final String DEFAULT_BOOTSTRAP = "127.0.0.1:9092";

    /** How long a command waits for the broker, unless its user has said. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    // Deleted records leave the disk only with their whole segment.
    private static final int SEGMENT_BYTES = 32 << 20;
    private static final String SEGMENT_MILLIS = "60000";

    private static final Map<String, String> FOR_EVER = Map.of("retention.ms", "-1", "retention.bytes", "-1");

    private final Config config;
    private final String bootstrap;
    private final Topics topics;
    private final Admin admin;
    private final Set<String> complainedOf;

    /** Waits up to {@code patience} for a broker to answer. */
    public Cluster(Config config, String bootstrap, Duration patience) {
        this.config = config;
        this.bootstrap = bootstrap;
        topics = new Topics(config.name());
        complainedOf = ConcurrentHashMap.newKeySet();
        admin = client(() -> Admin.create(settings("admin.", Map.of(), Map.of())));
        try {
            int timeoutMs = (int) Math.min(Integer.MAX_VALUE, patience.toMillis());
            await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(timeoutMs))
                    .clusterId());
        } catch (RuntimeException e) {
            close();
            if (e instanceof AuthenticationException) {
                throw new Refusal("the broker at " + bootstrap + " refused the connection: " + e.getMessage());
            }
            boolean silent = e instanceof TimeoutException;
            throw silent
                    ? new Refusal("no Kafka broker answered at " + bootstrap + " within " + patience.toSeconds()
                            + " s; start one, or name another with --bootstrap")
                    : e;
        }
    }

    private Cluster(Cluster owner, Config config) {
        this.config = config;
        bootstrap = owner.bootstrap;
        topics = owner.topics;
        admin = owner.admin;
        complainedOf = owner.complainedOf;
    }

    /** The same connection under another config of the same service. It is closed with this one. */
    public Cluster under(Config other) {
        return new Cluster(this, other);
    }

    public Config config() {
        return config;
    }

    public String bootstrap() {
        return bootstrap;
    }

    public Topics topics() {
        return topics;
    }

    public KafkaProducer<byte[], byte[]> producer() {
        Map<String, Object> settings = settings(
                "producer.",
                Map.of("batch.size", 512 * 1024, "linger.ms", 5),
                Map.of("acks", "all", "enable.idempotence", true));
        return client(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** A consumer of committed records that belongs to no group. */
    public KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> settings = settings(
                "consumer.",
                Map.of("max.poll.records", 20_000, "max.partition.fetch.bytes", 8 << 20, "receive.buffer.bytes", -1),
                Map.of(
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "enable.auto.commit",
                        false,
                        "allow.auto.create.topics",
                        false));
        settings.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        return client(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** An events topic keeps its records for ever, so that the state can be rebuilt. */
    public void createEventsTopic() {
        create(List.of(topic(topics.events(), config.partitions(), FOR_EVER)));
    }

    public void createServiceTopics() {
        create(inputTopics().stream()
                .map(name -> topic(name, name.equals(topics.events()) ? config.partitions() : 1, FOR_EVER))
                .toList());
        // The service deletes what it has finished with. Time must not, or an idle graph would lose its snapshot.
        Map<String, String> purged = Map.of(
                "retention.ms",
                "-1",
                "retention.bytes",
                "-1",
                "segment.bytes",
                Integer.toString(SEGMENT_BYTES),
                "segment.ms",
                SEGMENT_MILLIS);
        List<NewTopic> wanted = new ArrayList<>(List.of(
                topic(topics.exchange(), config.partitions(), purged),
                topic(topics.snapshots(), 1, purged),
                topic(topics.control(), 1, purged),
                topic(topics.rejected(), 1, Map.of())));
        if (config.publish().members()) {
            wanted.add(topic(topics.members(), 1, purged));
        }
        create(wanted);
    }

    /** The topics that the service reads. */
    public List<String> inputTopics() {
        return Stream.concat(
                        Stream.of(topics.events()),
                        config.tables().stream().flatMap(table -> Stream.ofNullable(table.topic())))
                .distinct()
                .toList();
    }

    /** None where the topic does not exist. */
    public List<TopicPartition> partitions(String topic) {
        return describe(topic).stream()
                .flatMap(found -> found.partitions().stream())
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
    }

    /** Differs once a topic has been deleted and made again; empty where it does not exist. */
    public String topicId(String topic) {
        return describe(topic).map(found -> found.topicId().toString()).orElse("");
    }

    /** Per partition, the offset after its last record, committed or not. */
    public Offsets ends(List<String> names) {
        return offsets(names, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** The same, but before the first record of a transaction that is still open. */
    public Offsets stableEnds(List<String> names) {
        return offsets(names, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /** Per partition, the first offset that has not been deleted. */
    public Offsets starts(List<String> names) {
        return offsets(names, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** How far the service has read these topics, as of its last commit. */
    public Offsets committed(List<String> names) {
        SortedMap<Offsets.Partition, Long> offsets = new TreeMap<>();
        await(admin.listConsumerGroupOffsets(config.name()).partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> {
                    if (offset != null && names.contains(partition.topic())) {
                        offsets.put(ours(partition), offset.offset());
                    }
                });
        return new Offsets(offsets);
    }

    /** How many instances the broker counts as running. */
    public long instances() {
        return Group.of(this).instances().size();
    }

    public void deleteBefore(Offsets offsets) {
        Map<TopicPartition, RecordsToDelete> records = new HashMap<>();
        offsets.next()
                .forEach((partition, offset) -> records.put(kafkas(partition), RecordsToDelete.beforeOffset(offset)));
        await(admin.deleteRecords(records).all());
    }

    public static Offsets.Partition ours(TopicPartition partition) {
        return new Offsets.Partition(partition.topic(), partition.partition());
    }

    public static TopicPartition kafkas(Offsets.Partition partition) {
        return new TopicPartition(partition.topic(), partition.number());
    }

    List<String> existing(List<String> names) {
        return names.stream().filter(topic -> !partitions(topic).isEmpty()).toList();
    }

    /** So that a check which is repeated warns only once. */
    boolean isFirstComplaintOf(String subject) {
        return complainedOf.add(subject);
    }

    Admin admin() {
        return admin;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /** Makes a client. Kafka checks its settings only then. */
    public static <T> T client(Supplier<T> factory) {
        try {
            return factory.get();
        } catch (KafkaException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof ConfigException) {
                    throw new ConfigRefusal("kafka: " + cause.getMessage());
                }
                if (Arrays.stream(cause.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
                    // Its own message quotes a part of the line, which may be the password.
                    throw new ConfigRefusal(
                            "kafka.sasl.jaas.config: cannot be read; sasl.username and sasl.password are simpler");
                }
            }
            throw e;
        }
    }

    /** A user's setting beats a default, and one with this client's prefix beats that. Correctness needs the fixed. */
    private Map<String, Object> settings(String prefix, Map<String, Object> defaults, Map<String, Object> fixed) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        settings.put(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 20);
        settings.putAll(config.kafka());
        config.kafka().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                settings.put(key.substring(prefix.length()), value);
            }
        });
        settings.putAll(fixed);
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
        return settings;
    }

    private Optional<TopicDescription> describe(String topic) {
        try {
            return Optional.of(await(requireNonNull(
                    admin.describeTopics(List.of(topic)).topicNameValues().get(topic))));
        } catch (UnknownTopicOrPartitionException e) {
            return Optional.empty();
        }
    }

    private Offsets offsets(List<String> names, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        names.forEach(topic -> partitions(topic).forEach(partition -> asked.put(partition, which)));
        SortedMap<Offsets.Partition, Long> offsets = new TreeMap<>();
        await(admin.listOffsets(asked, new ListOffsetsOptions(isolation)).all())
                .forEach((partition, info) -> offsets.put(ours(partition), info.offset()));
        return new Offsets(offsets);
    }

    private NewTopic topic(String name, int partitions, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("cleanup.policy", "delete");
        Tree replicas = new Tree("kafka.replication.factor", config.kafka().get("replication.factor"));
        return new NewTopic(name, partitions, (short) replicas.or(-1).whole(-1, Short.MAX_VALUE)).configs(all);
    }

    private void create(List<NewTopic> wanted) {
        // Asks first, as an account may be allowed to use a topic but not to create one.
        List<NewTopic> missing = wanted.stream()
                .filter(topic -> partitions(topic.name()).isEmpty())
                .toList();
        admin.createTopics(missing).values().values().forEach(created -> {
            try {
                await(created);
            } catch (TopicExistsException e) {
                // Another process was quicker.
            }
        });
        // A broker learns of a topic a moment after the controller has created it.
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        for (NewTopic topic : missing) {
            while (partitions(topic.name()).isEmpty()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new Refusal("the topic " + topic.name() + " was created, but has not appeared");
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
        }
        // This waits for their leaders, without which a producer's first batch is refused.
        ends(missing.stream().map(NewTopic::name).toList());
    }

    static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
