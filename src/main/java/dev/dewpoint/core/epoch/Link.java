package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.exchange.Letter;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.sample.Gate;
import dev.dewpoint.core.store.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins a shard's worker to its host. The worker blocks freely. The host never waits for it: it leaves arrivals here, and
 * runs the worker's requests, in order, when it has time.
 */
final class Link implements Store, Peers {
    private static final long MAX_QUEUED_BYTES = 16 << 20;
    private static final long ACTIVE = -1;

    // A letter through the relay wakes the worker without the host's knowing, so the host keeps looking: at first
    // often.
    private static final long QUICK_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long SLOW_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long QUICK_FOR_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final int self;
    private final int shards;
    private final Relay relay;
    private final Gate gate = new Gate();
    private final Deque<Request> requests = new ArrayDeque<>();
    private long queuedBytes;
    private Spool.Stock stock;
    private Inbox inbox;
    private long newestGeneration;
    private boolean cancelled;

    /** {@link #ACTIVE}, or for how long from {@link #restStartNanos} the worker waits, unless something arrives. */
    private long restNanos = ACTIVE;

    private long restStartNanos;
    private boolean awaitsRelay;

    // The worker's own.
    private long generation;
    private long exchanges;

    /** How often the store has been read while a checkpoint loads; negative otherwise. */
    private long reads = -1;

    private record Request(Consumer<Ports> action, int bytes) {}

    /** Ends the worker's wait for other shards or for input, once a new generation has begun. */
    static final class Superseded extends RuntimeException {
        Superseded() {
            super(null, null, false, false);
        }
    }

    Link(int self, int shards, Relay relay, Spool.Stock stock) {
        this.self = self;
        this.shards = shards;
        this.relay = relay;
        this.stock = stock;
        inbox = new Inbox(shards);
    }

    Gate gate() {
        return gate;
    }

    // The host's side.

    synchronized void open(long next) {
        newestGeneration = next;
        inbox = new Inbox(shards);
        wake();
    }

    synchronized void arrived(Spool.Stock latest) {
        stock = latest;
        wake();
    }

    /** Returns false where the delivery belongs to another generation, and is ignored. */
    synchronized boolean arrived(long ofGeneration, Consumer<Inbox> delivery) {
        if (ofGeneration != newestGeneration || cancelled) {
            return false;
        }
        delivery.accept(inbox);
        wake();
        return true;
    }

    synchronized @Nullable Consumer<Ports> nextRequest() {
        Request request = requests.poll();
        if (request == null) {
            return null;
        }
        queuedBytes -= request.bytes();
        return request.action();
    }

    /** To be called after running requests, which the worker may be waiting for. */
    synchronized void served() {
        wake();
    }

    /** For how long the worker will surely ask for nothing, unless the host brings something; for ever is the largest long. */
    synchronized long quietNanos() {
        if (restNanos == ACTIVE || !requests.isEmpty()) {
            return 0;
        }
        long rested = System.nanoTime() - restStartNanos;
        if (awaitsRelay) {
            return rested < QUICK_FOR_NANOS ? QUICK_LOOK_NANOS : SLOW_LOOK_NANOS;
        }
        return restNanos == Long.MAX_VALUE ? restNanos : Math.max(0, restNanos - rested);
    }

    synchronized boolean isWorking() {
        return restNanos == ACTIVE && !cancelled;
    }

    synchronized void cancel() {
        cancelled = true;
        requests.clear();
        wake();
    }

    // The worker's side. Each call throws CancellationException once the host has closed.

    long generation() {
        return generation;
    }

    /** How many there have been in this generation, which is the same on every shard. */
    long exchanges() {
        return exchanges;
    }

    /** Goes over to the newest generation. */
    synchronized void joinGeneration() {
        await(() -> newestGeneration > generation, Long.MAX_VALUE);
        generation = newestGeneration;
        exchanges = 0;
    }

    synchronized void request(int bytes, Consumer<Ports> action) {
        await(() -> queuedBytes < MAX_QUEUED_BYTES, Long.MAX_VALUE);
        requests.add(new Request(action, bytes));
        queuedBytes += bytes;
    }

    /** Runs {@code load}, and lets the host know how it gets on. */
    void loading(Runnable load) {
        setReads(0);
        load.run();
        setReads(-1);
    }

    /** Reports why the worker ended, ahead of anything else that it asked for. */
    synchronized void fail(Throwable cause) {
        cancelled = true;
        requests.addFirst(new Request(
                ports -> {
                    throw cause instanceof Refusal refusal
                            ? refusal
                            : new IllegalStateException("shard " + self + " failed", cause);
                },
                0));
    }

    /** Waits until the spool satisfies {@code enough}, or for {@code nanos}, and returns what it then holds. */
    synchronized Spool.Stock awaitInput(Predicate<Spool.Stock> enough, long nanos) {
        awaitWithinGeneration(() -> enough.test(stock), nanos);
        return stock;
    }

    @Override
    public synchronized Supplier<List<byte @Nullable []>> fetch(List<String> keys) {
        AtomicReference<List<byte @Nullable []>> values = new AtomicReference<>();
        request(0, ports -> values.set(ports.getAll(keys)));
        if (reads >= 0) {
            long done = ++reads;
            request(0, ports -> ports.loading(done));
        }
        return () -> {
            synchronized (this) {
                await(() -> values.get() != null, Long.MAX_VALUE);
            }
            return requireNonNull(values.get());
        };
    }

    @Override
    public List<byte @Nullable []> getAll(List<String> keys) {
        return fetch(keys).get();
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
        request(value == null ? 0 : value.length, ports -> ports.put(key, value));
    }

    @Override
    public int self() {
        return self;
    }

    @Override
    public int count() {
        return shards;
    }

    @Override
    public List<Letter> exchange(Phase phase, List<Letter> byReceiver) {
        long number = exchanges++;
        boolean posted = false;
        for (int shard = 0; shard < shards; shard++) {
            Letter letter = byReceiver.get(shard);
            Link near = shard == self ? this : phase.committed ? null : relay.find(shard);
            boolean handed = near != null && near.arrived(generation, box -> box.add(self, number, phase, letter));
            if (!handed && shard != self) {
                post(shard, number, phase, letter);
                posted = true;
            }
        }
        if (posted) {
            request(0, Ports::commitSoon);
        }
        synchronized (this) {
            // Any shard may come to this process meanwhile, but that begins a new generation.
            awaitsRelay = !phase.committed && relay.hasSeveral();
            try {
                awaitWithinGeneration(() -> inbox.hasAll(number), Long.MAX_VALUE);
            } finally {
                awaitsRelay = false;
            }
            return inbox.take(number, phase);
        }
    }

    private void post(int shard, long number, Phase phase, Letter letter) {
        for (byte[] chunk : letter.chunks()) {
            for (byte[] piece : Fragments.split(chunk)) {
                send(shard, new Message.Piece(generation, self, piece));
            }
        }
        send(shard, new Message.Seal(generation, self, number, phase, letter.last()));
    }

    private void send(int shard, Message message) {
        byte[] bytes = message.encode();
        request(bytes.length, ports -> ports.send(shard, bytes));
    }

    private synchronized void setReads(long count) {
        reads = count;
    }

    private void wake() {
        restNanos = ACTIVE;
        notifyAll();
    }

    private void awaitWithinGeneration(BooleanSupplier condition, long nanos) {
        await(() -> newestGeneration != generation || condition.getAsBoolean(), nanos);
        if (newestGeneration != generation) {
            throw new Superseded();
        }
    }

    private void await(BooleanSupplier condition, long nanos) {
        long start = System.nanoTime();
        try {
            while (!cancelled && !condition.getAsBoolean() && System.nanoTime() - start < nanos) {
                restStartNanos = start;
                restNanos = nanos;
                TimeUnit.NANOSECONDS.timedWait(this, nanos - (System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancelled = true;
        }
        // While a checkpoint loads, another thread may still be waiting, and must say so again.
        wake();
        if (cancelled) {
            throw new CancellationException();
        }
    }
}
