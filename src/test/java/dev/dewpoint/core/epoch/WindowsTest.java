package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.testing.WindowedHistory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulation checks each snapshot against a naive model of the windows. */
@Timeout(300)
class WindowsTest {
    private static final String REVIEWS = """
            name: reviews
            nodes: {review: {ttl: 1h}, visit: {ttl: 1h}, place: {}, user: {implicit: true}}
            relations: {wrote: {from: user, to: review}}
            target: {type: review, classes: [a, b]}
            publish: {interval: 0, members: true}
            """;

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
                    .isBetween(end - 20 * WindowedHistory.STEP, end);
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
            return builder.watermarks().get("relations/visits");
        };
        long before = watermarkAfter.apply(WindowedHistory.parse(history.config(), history.records()));
        long later = before + TimeUnit.DAYS.toMillis(300);
        Event stray = new Event.Timed(new Event.Edge(1, "1", "1", "", false), later);
        assertThat(watermarkAfter.apply(Collections.nCopies(3, stray))).isEqualTo(before);
        assertThat(watermarkAfter.apply(Collections.nCopies(3, stray))).isEqualTo(later);
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "1, 0", "0, 0", "2, 400", "1, 400"})
    void timesThatRunAheadExpireNothing(int aheadType, int daysAgo) {
        long now = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(daysAgo);
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 5000; id++) {
            events.add(node(0, "n" + id, now - TimeUnit.MINUTES.toMillis(50) + 500L * id));
        }
        for (int id = 0; id < 400; id++) {
            events.add(node(aheadType, "ahead" + id, now + TimeUnit.HOURS.toMillis(8) + id));
        }
        assertThat(built(events).ids().get(0)).hasSize(aheadType == 0 ? 5400 : 5000);
    }

    @Test
    void theHistoryOfOneTypeExpiresNothingOfAnother() {
        List<Event> events = new ArrayList<>();
        for (int type : new int[] {0, 1, 2}) {
            for (int minute = 0; minute < (type == 0 ? 50 : 600); minute++) {
                events.add(node(type, "n" + minute, WindowedHistory.START + TimeUnit.MINUTES.toMillis(minute)));
            }
        }
        assertThat(built(events).ids().stream().map(List::size)).containsExactly(50, 60, 600, 0);
    }

    @Test
    void aLabelThatCameBeforeAnyTimeGoesOnceItsNodeHasComeTooLate() {
        List<Event> events = new ArrayList<>(List.of(new Event.Label("old", new int[] {0}, Split.TRAIN, false)));
        for (int minute = 0; minute < 300; minute++) {
            long time = WindowedHistory.START + TimeUnit.MINUTES.toMillis(minute);
            events.add(
                    minute == 200
                            ? node(0, "old", WindowedHistory.START)
                            : node(0, minute < 299 ? "other" : "old", time));
        }
        assertThat(built(events).graph().splits()).containsExactly(null, null);
    }

    @Test
    void lateEdgesAndLabelsLeaveTheStoreFlat() {
        Config config =
                ConfigSource.ofText("test", REVIEWS).set("partitions", "2").resolve();
        long[] stored = new long[120];
        try (Simulation simulation = new Simulation(config, 0)) {
            for (int round = 0; round < stored.length; round++) {
                List<Event> events = new ArrayList<>();
                long time = WindowedHistory.START + TimeUnit.MINUTES.toMillis(15L * round);
                for (int id = 0; id < 20; id++) {
                    events.add(node(0, round + "-" + id, time));
                    for (String review : List.of(round + "-" + id, (round - 5) + "-" + id)) {
                        events.add(new Event.Edge(0, "user" + review, review, id % 2 == 0 ? "" : review, false));
                        events.add(new Event.Label(review, new int[] {id % 2}, Split.values()[id % 3], false));
                    }
                }
                simulation.send(events);
                simulation.settle();
                stored[round] = simulation.storedBytes("table/recent-keys");
            }
            assertThat(simulation.snapshot().header().nodes())
                    .containsEntry("review", 80L)
                    .containsEntry("user", 80L);
        }
        assertThat(Arrays.stream(stored, 85, 120).sum())
                .isLessThan((long) (1.15 * Arrays.stream(stored, 45, 80).sum()));
    }

    private static Event node(int type, String id, long millis) {
        return new Event.Timed(new Event.Node(type, id, Packed.EMPTY, false), millis);
    }

    private static NamedGraph built(List<Event> events) {
        Config config = ConfigSource.ofText("test", REVIEWS).resolve();
        EventBatch batch = new EventBatch(config.schema(), 1);
        events.forEach(batch::add);
        GraphBuilder builder = new GraphBuilder(config);
        builder.apply(batch.take().get(0));
        return builder.build();
    }
}
