package dev.dewpoint.input.generated;

import dev.dewpoint.base.graph.Event;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The demo's events over time: a graph that grows to a limit, churns and drifts. */
public final class Feed {
    public static final int WIDTH = 32;

    private static final int FIRST_PAPERS = 400;
    private static final int MAX_PAPERS = 100_000;
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final EvolvingGraph graph;
    private final double tradeSeconds;
    private int papers = FIRST_PAPERS;
    private long tickNanos = System.nanoTime();
    private long tradeNanos = tickNanos;

    /** Emits the first papers at once. Two classes trade their papers every {@code tradeSeconds}. */
    public Feed(long seed, double tradeSeconds, Consumer<Event> sink) {
        this.tradeSeconds = tradeSeconds;
        graph = new EvolvingGraph(seed, WIDTH, sink);
        graph.grow(papers);
    }

    /** Emits whatever is due. */
    public void advance() {
        if (System.nanoTime() - tickNanos > TICK_NANOS) {
            tickNanos = System.nanoTime();
            int added = Math.min(100, MAX_PAPERS - papers);
            papers += added;
            graph.drift(0.002);
            graph.grow(added);
            graph.churn(1000);
        }
        if ((System.nanoTime() - tradeNanos) / 1e9 > tradeSeconds) {
            tradeNanos = System.nanoTime();
            graph.tradeClasses();
        }
    }
}
