package dev.dewpoint.base.math;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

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
        AtomicInteger next = new AtomicInteger();
        IntConsumer worker = thread -> {
            for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                task.accept(index);
            }
        };
        if (threads <= 1) {
            worker.accept(0);
        } else {
            IntStream.range(0, threads).parallel().forEach(worker);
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
