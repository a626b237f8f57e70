package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.kafka.OwnTopics;
import dev.dewpoint.kafka.TombstoneWatch;
import dev.dewpoint.snapshot.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an {@link Engine} running. It starts a new one when another config takes effect, or a store is damaged. */
public final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final long TICK_MILLIS = 1000;

    /** Damage that comes back this often, with no snapshot in between, is the disk's. */
    private static final int MAX_RESTORES = 3;

    private final Cluster cluster;
    private final StateFolder folder;
    private final String endpoint;
    private final boolean acceptMissing;
    private final Consumer<Throwable> failures;
    private final String instance;
    private final Agreement agreement;
    private final TombstoneWatch tombstones;
    private final Hosts hosts = new Hosts();
    private final Watchdog watchdog;
    private final Consumer<Manifest> published;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private volatile Engine engine;
    private Housekeeper housekeeper;
    private volatile boolean closed;
    private int restores;
    private long epochAtDamage = -1;

    public Supervisor(
            Cluster cluster,
            StateFolder folder,
            String endpoint,
            boolean acceptMissing,
            Consumer<Manifest> published,
            Consumer<Throwable> failures)
            throws IOException {
        this.cluster = cluster;
        this.folder = folder;
        this.endpoint = endpoint;
        this.acceptMissing = acceptMissing;
        this.failures = failures;
        new OwnTopics(cluster).checkForService();
        instance = StreamsSettings.instance(cluster.config(), folder);
        ControlLog log = new ControlLog(cluster);
        agreement = new Agreement(cluster, log, instance);
        tombstones = new TombstoneWatch(log);
        StateClaim claim = agreement.current();
        watchdog = new Watchdog(cluster.under(claim.config()), log, hosts);
        this.published = manifest -> {
            // Each new housekeeper begins with the newest that there is.
            if (watchdog.isNew(manifest)) {
                published.accept(manifest);
                watchdog.published(manifest);
            }
        };
        engine = start(claim);
        housekeeper = new Housekeeper(cluster.under(claim.config()), this.published, failures);
        LOG.info("Started instance {} in {}: {}", instance, folder.path(), describe(claim.config()));
        watchdog.start();
        var unused = thread.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    public Engine engine() {
        return engine;
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    /** An instance that the user has named is expected back. */
    @Override
    public void close() {
        closed = true;
        watchdog.close();
        thread.shutdownNow();
        synchronized (this) {
            housekeeper.close();
            engine.stop(cluster.config().kafka().containsKey(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
        }
        LOG.info("Stopped instance {}", instance);
    }

    private synchronized void tick() {
        try {
            if (!closed) {
                keepRunning();
            }
        } catch (IOException | RuntimeException | Error e) {
            if (!closed && !Engine.isOutage(e)) {
                failures.accept(e);
                thread.shutdown();
            }
        }
    }

    private void keepRunning() throws IOException {
        String damage = engine.damage();
        if (damage != null && !engine.isStopped()) {
            discardStores(damage);
        }
        StateClaim claim = agreement.current();
        if (!claim.runsLike(engine.claim()) && !engine.isStopped()) {
            LOG.info("Switching to the config that every instance now has: {}", describe(claim.config()));
            engine.stop(false);
        }
        Cluster inForce = cluster.under(claim.config());
        if (engine.isStopped()) {
            engine = start(claim);
            housekeeper.close();
            housekeeper = new Housekeeper(inForce, published, failures);
        }
        tombstones.look(inForce);
        engine.look();
    }

    private Engine start(StateClaim claim) throws IOException {
        Cluster inForce = cluster.under(claim.config());
        InputGuard guard = new InputGuard(inForce, claim.entry().topicIds(), acceptMissing);
        guard.check(Map.of());
        tombstones.look(inForce);
        watchdog.watch(inForce);
        // A dead instance leaves the group just as this one gets its partitions, which must then wait for the switch.
        InputControl control = new InputControl(
                guard,
                tombstones,
                () -> claim.standing() == StateClaim.Standing.PROPOSED
                        && !agreement.current().runsLike(claim),
                new AtomicBoolean());
        Properties settings =
                StreamsSettings.of(inForce, folder.storesOf(claim.entry().lineage()), instance);
        settings.putIfAbsent(StreamsConfig.APPLICATION_SERVER_CONFIG, endpoint);
        Engine fresh = new Engine(inForce, claim, folder.path(), settings, control, hosts, failures);
        fresh.start();
        return fresh;
    }

    private void discardStores(String damage) throws IOException {
        Path stores = folder.storesOf(engine.claim().entry().lineage());
        Manifest newest = watchdog.newest();
        long epoch = newest == null ? 0 : newest.header().epoch();
        restores = epoch == epochAtDamage ? restores + 1 : 1;
        epochAtDamage = epoch;
        if (restores > MAX_RESTORES) {
            throw new Refusal(stores + ": a store is damaged again after every restore (" + damage
                    + "); check the disk, or choose another with --data-dir");
        }
        LOG.warn("A store in {} is damaged, and is restored from Kafka: {}", stores, damage);
        engine.stop(true);
        Utils.delete(stores.toFile());
    }

    /** Never with {@code kafka}, which may hold secrets. */
    private String describe(Config config) {
        Map<String, Object> settings = config.settings();
        return "name " + config.name() + ", " + config.schema().types().size() + " types, "
                + config.schema().relations().size() + " relations, "
                + config.classOrder().size() + " classes, input "
                + cluster.under(config).inputTopics() + ", partitions " + config.partitions() + ", condense "
                + settings.get("condense") + ", publish " + settings.get("publish");
    }
}
