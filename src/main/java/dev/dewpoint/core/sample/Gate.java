package dev.dewpoint.core.sample;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets readers at a shard's graph whenever no events are being applied to it, which is also while it is embedded, clustered
 * and published. A reader takes a lease, which keeps the graph as it is over several questions.
 *
 * <p>Neither side starves the other. The worker shuts out new readers and waits only for those inside, and it leaves the
 * gate open for a moment if any had to wait. A lease that lies unused past its patience is void, so a reader that has
 * vanished holds nothing up for long.
 */
public final class Gate implements ShardPort {
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
    private static final long LATELY_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Map<Long, Lease> leases = new HashMap<>();
    private @Nullable GraphView view;
    private boolean closed;
    private boolean keptWaiting;
    private long turnEndNanos = System.nanoTime();
    private long askedNanos = System.nanoTime() - LATELY_NANOS;

    private static final class Lease {
        final long patienceNanos;
        long usedNanos = System.nanoTime();
        int questions;

        Lease(long patienceNanos) {
            this.patienceNanos = patienceNanos;
        }

        boolean isVoid() {
            return questions == 0 && System.nanoTime() - usedNanos > patienceNanos;
        }
    }

    // The worker's side.

    /** Returns once no reader is inside. Further ones wait for {@link #open}. */
    public synchronized void close() {
        await(() -> false, turnEndNanos - System.nanoTime());
        closed = true;
        while (!leases.isEmpty()) {
            await(leases::isEmpty, TURN_NANOS);
            leases.values().removeIf(Lease::isVoid);
        }
    }

    /** With null, there is no graph to read, and readers are turned away at once. */
    public synchronized void open(@Nullable GraphView next) {
        view = next;
        closed = false;
        turnEndNanos = System.nanoTime() + (keptWaiting ? TURN_NANOS : 0);
        keptWaiting = false;
        notifyAll();
    }

    /** Runs what moves things about without changing the graph. */
    public synchronized void hold(Runnable action) {
        close();
        action.run();
        open(view);
    }

    /** Whether a reader has come lately, so that events should be applied in short slices. */
    public synchronized boolean isInUse() {
        return System.nanoTime() - askedNanos < LATELY_NANOS;
    }

    // The readers' side.

    @Override
    public Answer ask(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        Question question = Question.values()[in.index()];
        long number = in.unsigned();
        if (question == Question.ENTER) {
            ByteWriter out = new ByteWriter();
            GraphView entered = enter(number, in.unsigned(), in.unsigned());
            if (entered != null) {
                entered.edition().write(out);
            }
            return Answer.of(out);
        }
        if (question == Question.LEAVE) {
            leave(number);
            return Answer.of(new ByteWriter());
        }
        Lease lease;
        GraphView current;
        synchronized (this) {
            lease = leases.get(number);
            if (lease == null || view == null) {
                throw new Unavailable("the graph has moved on while it was being read");
            }
            lease.questions++;
            current = view;
        }
        try {
            return current.answer(question, in);
        } finally {
            synchronized (this) {
                lease.questions--;
                lease.usedNanos = System.nanoTime();
            }
        }
    }

    /** Null where it is still closed after {@code waitNanos}. */
    private synchronized @Nullable GraphView enter(long number, long waitNanos, long patienceNanos) {
        askedNanos = System.nanoTime();
        keptWaiting |= closed;
        await(() -> !closed, view == null ? 0 : waitNanos);
        if (view == null) {
            throw new Unavailable("a shard is starting or restoring");
        }
        if (closed) {
            return null;
        }
        leases.values().removeIf(Lease::isVoid);
        leases.put(number, new Lease(patienceNanos));
        return view;
    }

    private synchronized void leave(long number) {
        leases.computeIfPresent(number, (unused, lease) -> lease.questions == 0 ? null : lease);
        notifyAll();
    }

    private void await(BooleanSupplier condition, long nanos) {
        try {
            for (long end = System.nanoTime() + nanos; !condition.getAsBoolean() && end - System.nanoTime() > 0; ) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
