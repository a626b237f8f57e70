package dev.dewpoint.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.graph.Event;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.shard.EventBatch;
import dev.dewpoint.testing.WindowedHistory;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulation checks each snapshot against the naive filter of its history by the watermark that it records. */
@Timeout(300)
class WindowsTest {
    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("seeds", 48) / 3);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aWindowedGraphIsTheNaiveFilterOfItsHistoryAcrossRestarts(long seed) {
        int length = 600;
        WindowedHistory history = new WindowedHistory(seed, 1 + (int) (seed % 3), length);
        List<Event> events = WindowedHistory.parse(history.config(), history.records());
        SplittableRandom random = new SplittableRandom(seed);
        try (Simulation simulation = new Simulation(history.config(), seed)) {
            for (int from = 0, to; from < length; from = to) {
                to = Math.min(length, from + 1 + random.nextInt(60));
                simulation.send(events.subList(from, to));
                simulation.stumble(0.3);
                if (random.nextBoolean()) {
                    simulation.settle();
                }
            }
            simulation.settle();
            long end = WindowedHistory.START + WindowedHistory.STEP * length;
            assertThat(simulation.snapshot().header().watermark())
                    .as("time has come to the end, and no stray took it further")
                    .isBetween(end - 10 * WindowedHistory.STEP, end);
        }
    }

    @Test
    void aLeapInThePastNeedsWitnessesToo() {
        WindowedHistory history = new WindowedHistory(0, 1, 3000);
        GraphBuilder builder = new GraphBuilder(history.config());
        Function<List<Event>, Long> watermarkAfter = events -> {
            EventBatch batch = new EventBatch(history.config().schema(), 1);
            events.forEach(batch::add);
            builder.apply(batch.take().get(0));
            builder.build(null);
            return builder.watermark();
        };
        long before = watermarkAfter.apply(WindowedHistory.parse(history.config(), history.records()));
        long later = before + TimeUnit.DAYS.toMillis(300);
        Event stray = new Event.Timed(new Event.Edge(2, "1", "1", "", false), later);
        assertThat(watermarkAfter.apply(Collections.nCopies(10, stray))).isEqualTo(before);
        assertThat(watermarkAfter.apply(Collections.nCopies(30, stray))).isEqualTo(later);
    }
}
