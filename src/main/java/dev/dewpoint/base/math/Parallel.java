package dev.dewpoint.base.math;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Spreads work over the cores. Ranges never depend on the number of threads, and so neither do results. */
public final class Parallel {
    private Parallel() {}

    public interface Range {
        void run(int from, int to);
    }

    /** Runs every index once. Threads take them in order, so tasks of uneven size still share out well. */
    public static void each(int count, IntConsumer task) {
        ForkJoinPool pool = ForkJoinTask.getPool();
        boolean common = pool == null || pool.equals(ForkJoinPool.commonPool());
        int threads = Math.min(
                count,
                common
                        ? ForkJoinPool.getCommonPoolParallelism() + 1
                        : requireNonNull(pool).getParallelism());
        if (threads <= 1) {
            for (int index = 0; index < count; index++) {
                task.accept(index);
            }
            return;
        }
        Job job = new Job(count, task);
        for (int helper = 1; helper < threads; helper++) {
            (pool == null ? ForkJoinPool.commonPool() : pool).execute(job);
        }
        job.run();
        job.await();
    }

    /** Its caller waits only for tasks that have begun, and never for a helper that is busy with another shard's. */
    private static final class Job implements Runnable {
        private final int count;
        private final AtomicInteger next = new AtomicInteger();
        private final AtomicInteger finished = new AtomicInteger();
        private final CompletableFuture<@Nullable Throwable> end = new CompletableFuture<>();
        private final IntConsumer task;
        private volatile @Nullable Throwable failure;

        Job(int count, IntConsumer task) {
            this.count = count;
            this.task = task;
        }

        @Override
        public void run() {
            for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                try {
                    if (failure == null) {
                        task.accept(index);
                    }
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
                if (finished.incrementAndGet() == count) {
                    end.complete(failure);
                }
            }
        }

        void await() {
            Throwable thrown = end.join();
            if (thrown instanceof Error error) {
                throw error;
            } else if (thrown instanceof RuntimeException exception) {
                throw exception;
            }
        }
    }

    public static void ranges(int count, int grain, Range task) {
        each(rangeCount(count, grain), index -> task.run(index * grain, Math.min(count, (index + 1) * grain)));
    }

    public interface RangeWith<T> {
        void run(T tool, int from, int to);
    }

    /** As {@link #ranges}, for tasks that need a tool which serves one thread and is costly to make. */
    public static <T> void withEach(int count, int grain, Supplier<T> tools, RangeWith<T> task) {
        Queue<T> idle = new ConcurrentLinkedQueue<>();
        ranges(count, grain, (from, to) -> {
            T tool = Objects.requireNonNullElseGet(idle.poll(), tools);
            task.run(tool, from, to);
            idle.add(tool);
        });
    }

    /** The results in the order of their indices. */
    public static <T> List<T> map(int count, IntFunction<T> task) {
        List<T> results = new ArrayList<>(Collections.nCopies(count, null));
        each(count, index -> results.set(index, task.apply(index)));
        return results;
    }

    public interface RangeFunction<T> {
        T apply(int from, int to);
    }

    public static <T> List<T> mapRanges(int count, int grain, RangeFunction<T> task) {
        return map(rangeCount(count, grain), index -> task.apply(index * grain, Math.min(count, (index + 1) * grain)));
    }

    private static int rangeCount(int count, int grain) {
        return (count + grain - 1) / grain;
    }
}
