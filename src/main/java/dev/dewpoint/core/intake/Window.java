package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.core.state.Deadlines;
import dev.dewpoint.core.store.Durable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The deadlines of one type's nodes or one relation's edges, each by the clock of the source that wrote it last. */
final class Window {
    private final long ttlMillis;
    private final List<Clock> clocks;

    /** One for each clock, and last those from format 1, which any of the clocks ends. */
    private final List<Deadlines> deadlines;

    /** Without clocks, nothing expires. */
    Window(long ttlMillis, List<Clock> clocks) {
        this.ttlMillis = ttlMillis;
        this.clocks = clocks;
        deadlines = Stream.generate(Deadlines::new)
                .limit(clocks.isEmpty() ? 0 : clocks.size() + 1)
                .toList();
    }

    boolean isOpen() {
        return !clocks.isEmpty();
    }

    /** Whether the event leaves something behind: it is no delete, and had not expired when it came. */
    boolean admits(Event event, int table) {
        return !event.delete() && (!isOpen() || deadline(event) > clocks.get(sourceOf(table)).appliedMillis);
    }

    /** For what an event that was admitted has written. */
    void renew(long pair, long tag, Event event, int table) {
        set(pair, tag, sourceOf(table), deadline(event));
    }

    /** Lets what names an absent node wait one ttl for it. Before any source has a watermark, there is no hurry. */
    void await(int slot, @Nullable Event naming) {
        int latest = 0;
        for (int source = 1; source < clocks.size(); source++) {
            latest = clocks.get(source).appliedMillis > clocks.get(latest).appliedMillis ? source : latest;
        }
        long now = clocks.get(latest).appliedMillis;
        long from = naming instanceof Event.Timed timed ? Math.max(now, timed.millis()) : now;
        set(slot, 0, latest, now == Clock.NONE ? Deadlines.NEVER : from + ttlMillis);
    }

    void remove(long pair, long tag) {
        set(pair, tag, 0, Deadlines.NEVER);
    }

    /** Gives, and forgets, those whose time has come by this clock. */
    void expire(Clock clock, Consumer<Deadlines.Key> sink) {
        int source = clocks.indexOf(clock);
        if (source >= 0) {
            deadlines.get(source).expire(clock.appliedMillis, sink);
            deadlines.get(clocks.size()).expire(clock.appliedMillis, sink);
        }
    }

    void copy(Window other, LongUnaryOperator renumbering) {
        for (int source = 0; source < deadlines.size(); source++) {
            deadlines.get(source).copy(other.deadlines.get(source), renumbering);
        }
    }

    void addDurables(String name, Map<String, Durable> durables) {
        for (int source = 0; source < deadlines.size(); source++) {
            durables.put(
                    source == clocks.size()
                            ? name
                            : name + "/" + clocks.get(source).name(),
                    deadlines.get(source));
        }
    }

    private long deadline(Event event) {
        return event instanceof Event.Timed timed ? timed.millis() + ttlMillis : Deadlines.NEVER;
    }

    private int sourceOf(int table) {
        int source = Math.max(0, clocks.size() - 1);
        while (source > 0 && clocks.get(source).table() != table) {
            source--;
        }
        return source;
    }

    private void set(long pair, long tag, int source, long deadline) {
        for (int at = 0; at < deadlines.size(); at++) {
            deadlines.get(at).set(pair, tag, at == source ? deadline : Deadlines.NEVER);
        }
    }
}
