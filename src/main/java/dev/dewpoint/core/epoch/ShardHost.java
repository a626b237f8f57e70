package dev.dewpoint.core.epoch;

import dev.dewpoint.core.store.Checkpoints;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One shard as its driver sees it. Every call returns quickly, and the driver may commit after any, because the long
 * work runs on a thread of its own that reaches the store and the topics only through {@link #pump}.
 *
 * <p>The heap is never rolled back. Whenever a shard starts, shard 0 opens a new generation: all shards drop their
 * workers, and new ones go on from the last common checkpoint. Messages of other generations are ignored.
 */
public final class ShardHost implements AutoCloseable {
    private static final String GENERATION = "generation";

    private final Setup setup;
    private final int self;
    private final Ports ports;
    private final Spool spool;
    private boolean announced;
    private @Nullable Link link;
    private @Nullable Thread worker;

    public ShardHost(Setup setup, int self, Ports ports) {
        this.setup = setup;
        Checkpoints.checkFormat(ports);
        this.self = self;
        this.ports = ports;
        spool = new Spool(ports, setup.config().revision());
    }

    /** {@code position} rises with every message of this shard. */
    public void receive(long position, byte[] bytes) {
        Message message = Message.decode(bytes);
        if (message instanceof Message.Events events) {
            spool.add(position, events);
            if (link != null) {
                link.arrived(spool.watermark());
            }
        } else if (message instanceof Message.Rejected rejected) {
            if (spool.isNew(position, rejected.partition(), rejected.offset())) {
                ports.reject(rejected.report());
            }
        } else if (message instanceof Message.Data data) {
            if (link != null && link.generation() == data.generation()) {
                link.arrived(data);
            }
        } else if (message instanceof Message.Start start) {
            if (start.generation() > ports.getNumber(GENERATION)) {
                start(start.generation());
            }
        } else {
            // However many shards say hello at once, one new generation serves them all.
            announced = false;
        }
    }

    /** Runs what the worker has asked for, until nothing is left or {@code more} says to stop. */
    public void pump(BooleanSupplier more) {
        if (!announced) {
            announce();
        }
        Link current = link;
        boolean served = false;
        while (current != null && (!served || more.getAsBoolean())) {
            Consumer<Ports> request = current.nextRequest();
            if (request == null) {
                break;
            }
            request.accept(ports);
            served = true;
        }
        if (current != null && served) {
            current.served();
        }
    }

    /** For how long {@link #pump} has nothing to do, unless a message comes; for ever is the largest long. */
    public long quietNanos() {
        return !announced ? 0 : link == null ? Long.MAX_VALUE : link.quietNanos();
    }

    /** Whether the worker is running, rather than waiting. A driver that acts only while none is, is deterministic. */
    boolean isWorking() {
        return link != null && link.isWorking();
    }

    @Override
    public void close() {
        if (link != null) {
            link.cancel();
        }
    }

    private void announce() {
        announced = true;
        if (self == 0) {
            long generation = ports.getNumber(GENERATION) + 1;
            for (int shard = 1; shard < setup.config().partitions(); shard++) {
                ports.send(shard, new Message.Start(generation).encode());
            }
            start(generation);
        } else {
            ports.send(0, new Message.Hello().encode());
        }
        ports.commitSoon();
    }

    private void start(long generation) {
        close();
        ports.putNumber(GENERATION, generation);
        Link fresh = new Link(generation, self, setup.config().partitions(), spool.watermark());
        Thread previous = worker;
        link = fresh;
        worker = new Thread(() -> work(fresh, previous), "shard-" + self);
        worker.setDaemon(true);
        worker.start();
    }

    private void work(Link ownLink, @Nullable Thread previous) {
        try {
            if (previous != null) {
                // Or there would be two copies of the shard on the heap.
                previous.join();
            }
            new EpochLoop(setup, ownLink).run();
        } catch (CancellationException e) {
            // The generation is over, and the next one does not need this heap.
        } catch (InterruptedException | RuntimeException | Error e) {
            ownLink.fail(e);
        }
    }
}
