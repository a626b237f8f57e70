package dev.dewpoint.core.epoch;

import dev.dewpoint.core.store.Checkpoints;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One shard as its driver sees it. Every call returns quickly, and the driver may commit after any, because the long work
 * runs on a thread of its own that reaches the store and the topics only through {@link #pump}.
 *
 * <p>Memory is never rolled back. Whenever a shard starts, shard 0 opens a new generation, in which all go on from the last
 * common checkpoint. Letters of other generations are ignored.
 */
public final class ShardHost implements AutoCloseable {
    private static final String GENERATION = "generation";

    private final Setup setup;
    private final Ports ports;
    private final Spool spool;
    private final Link link;
    private boolean announced;

    public ShardHost(Setup setup, int self, Ports ports) {
        this.setup = setup;
        this.ports = ports;
        Checkpoints.checkFormat(ports);
        spool = new Spool(ports, setup.config().revision());
        link = new Link(self, setup.config().partitions(), setup.relay(), spool.stock());
        setup.relay().add(link);
        Thread worker = new Thread(this::work, "shard-" + self);
        worker.setDaemon(true);
        worker.start();
    }

    /** {@code position} rises with every message of this shard. */
    public void receive(long position, byte[] bytes) {
        Message message = Message.decode(bytes);
        if (message instanceof Message.Events events) {
            spool.add(position, events);
            link.arrived(spool.stock());
        } else if (message instanceof Message.Rejected rejected) {
            if (spool.isNew(position, rejected.partition(), rejected.offset())) {
                ports.reject(rejected.report());
            }
        } else if (message instanceof Message.Piece piece) {
            link.arrived(piece.generation(), inbox -> inbox.add(piece));
        } else if (message instanceof Message.Seal seal) {
            link.arrived(seal.generation(), inbox -> inbox.add(seal));
        } else if (message instanceof Message.Start start) {
            if (start.generation() > ports.getNumber(GENERATION)) {
                open(start.generation());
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
        boolean served = false;
        while (!served || more.getAsBoolean()) {
            Consumer<Ports> request = link.nextRequest();
            if (request == null) {
                break;
            }
            request.accept(ports);
            served = true;
        }
        if (served) {
            link.served();
        }
    }

    /** For how long {@link #pump} has nothing to do, unless a message comes; for ever is the largest long. */
    public long quietNanos() {
        return announced ? link.quietNanos() : 0;
    }

    /** Whether the worker is running, rather than waiting. A driver that acts only while none is, is deterministic. */
    boolean isWorking() {
        return link.isWorking();
    }

    @Override
    public void close() {
        setup.relay().remove(link);
        link.cancel();
    }

    private void announce() {
        announced = true;
        if (link.self() == 0) {
            long generation = ports.getNumber(GENERATION) + 1;
            for (int shard = 1; shard < setup.config().partitions(); shard++) {
                ports.send(shard, new Message.Start(generation).encode());
            }
            open(generation);
        } else {
            ports.send(0, new Message.Hello().encode());
        }
        ports.commitSoon();
    }

    private void open(long generation) {
        ports.putNumber(GENERATION, generation);
        link.open(generation);
    }

    private void work() {
        try {
            new EpochLoop(setup, link).run();
        } catch (CancellationException e) {
            // The shard has left this process.
        } catch (RuntimeException | Error e) {
            link.fail(e);
        }
    }
}
