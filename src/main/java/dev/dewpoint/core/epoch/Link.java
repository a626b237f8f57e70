package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the worker of one generation to its host. The worker blocks freely. The host never waits for it: it leaves
 * arrivals here, and runs the worker's requests, in order, when it has time.
 */
final class Link implements Store, Peers {
    private static final long MAX_QUEUED_BYTES = 16 << 20;
    private static final long ACTIVE = -1;
    private static final byte[] END_OF_EXCHANGE = {};

    private final long generation;
    private final int self;
    private final List<Inbox> inboxes;
    private final Deque<Request> requests = new ArrayDeque<>();
    private long queuedBytes;
    private Spool.Stock watermark;
    private boolean cancelled;
    /** How often the store has been read while the checkpoint loads; negative after that. */
    private long reads;

    /** {@link #ACTIVE}, or for how long from {@link #restStartNanos} the worker waits, unless something arrives. */
    private long restNanos = ACTIVE;

    private long restStartNanos;

    private record Request(Consumer<Ports> action, int bytes) {}

    private static final class Inbox {
        final Fragments fragments = new Fragments();
        final Deque<List<byte[]>> finished = new ArrayDeque<>();
        List<byte[]> open = new ArrayList<>();
    }

    Link(long generation, int self, int shards, Spool.Stock watermark) {
        this.generation = generation;
        this.self = self;
        this.watermark = watermark;
        inboxes = Stream.generate(Inbox::new).limit(shards).toList();
    }

    long generation() {
        return generation;
    }

    // The host's side.

    synchronized void arrived(Spool.Stock latest) {
        watermark = latest;
        wake();
    }

    synchronized void arrived(Message.Data data) {
        Inbox inbox = inboxes.get(data.sender());
        if (data.piece().length == 0) {
            inbox.finished.add(inbox.open);
            inbox.open = new ArrayList<>();
            wake();
        } else {
            byte[] chunk = inbox.fragments.join(data.piece());
            if (chunk != null) {
                inbox.open.add(chunk);
            }
        }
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

    /** For how long the worker will surely ask for nothing, unless something arrives; for ever is the largest long. */
    synchronized long quietNanos() {
        if (restNanos == ACTIVE || !requests.isEmpty()) {
            return 0;
        }
        return restNanos == Long.MAX_VALUE ? restNanos : Math.max(0, restNanos - (System.nanoTime() - restStartNanos));
    }

    synchronized boolean isWorking() {
        return restNanos == ACTIVE && !cancelled;
    }

    synchronized void cancel() {
        cancelled = true;
        requests.clear();
        wake();
    }

    // The worker's side. Each call throws CancellationException once the generation is over.

    synchronized void request(int bytes, Consumer<Ports> action) {
        await(() -> queuedBytes < MAX_QUEUED_BYTES, Long.MAX_VALUE);
        requests.add(new Request(action, bytes));
        queuedBytes += bytes;
    }

    synchronized void loaded() {
        reads = -1;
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
        await(() -> enough.test(watermark), nanos);
        return watermark;
    }

    @Override
    public synchronized List<byte @Nullable []> getAll(List<String> keys) {
        AtomicReference<List<byte @Nullable []>> values = new AtomicReference<>();
        request(0, ports -> values.set(ports.getAll(keys)));
        if (reads >= 0) {
            long done = ++reads;
            request(0, ports -> ports.loading(done));
        }
        await(() -> values.get() != null, Long.MAX_VALUE);
        return requireNonNull(values.get());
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
        return inboxes.size();
    }

    @Override
    public List<List<byte[]>> exchange(List<List<byte[]>> chunksByReceiver) {
        for (int shard = 0; shard < count(); shard++) {
            if (shard != self) {
                for (byte[] chunk : chunksByReceiver.get(shard)) {
                    for (byte[] piece : Fragments.split(chunk)) {
                        send(shard, piece);
                    }
                }
                send(shard, END_OF_EXCHANGE);
            }
        }
        if (count() > 1) {
            request(0, Ports::commitSoon);
        }
        synchronized (this) {
            inboxes.get(self).finished.add(chunksByReceiver.get(self));
            await(() -> inboxes.stream().noneMatch(inbox -> inbox.finished.isEmpty()), Long.MAX_VALUE);
            return inboxes.stream().map(inbox -> inbox.finished.remove()).toList();
        }
    }

    private void send(int shard, byte[] piece) {
        byte[] message = new Message.Data(generation, self, piece).encode();
        request(message.length, ports -> ports.send(shard, message));
    }

    private void wake() {
        restNanos = ACTIVE;
        notifyAll();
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
        restNanos = ACTIVE;
        if (cancelled) {
            throw new CancellationException();
        }
    }
}
