package dev.dewpoint.core.epoch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.core.exchange.Letter;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.testing.RandomHistory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the other shards do when one starts anew. */
@Timeout(120)
class RestartsTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 3, 4, 6, 9, 14})
    void theOthersKeepTheirMemoryAlthoughEventsComeMeanwhile(long seed) {
        RandomHistory history = new RandomHistory(seed, 3, 80, 0.2);
        List<Event> events = history.growth();
        try (Simulation simulation = new Simulation(history.config(), seed)) {
            simulation.send(events.subList(0, 600));
            simulation.settle();
            for (int shard = 0; shard < 3; shard++) {
                List<Integer> before = loads(simulation);
                simulation.task(shard).away = true;
                simulation.send(events.subList(600 + 100 * shard, 700 + 100 * shard));
                simulation.stumble(0);
                simulation.task(shard).crash();
                simulation.settle();
                before.set(shard, before.get(shard) + 1);
                assertThat(loads(simulation)).isEqualTo(before);
            }
        }
    }

    @Test
    void shardsThatMeetInDifferentPhasesFail() {
        Inbox inbox = new Inbox(2);
        inbox.add(0, 7, Phase.CENSUS, new Letter(List.of(), true));
        inbox.add(1, 7, Phase.FIT, new Letter(List.of(), true));
        assertThatThrownBy(() -> inbox.take(7, Phase.CENSUS))
                .hasMessage("exchange 7 is for CENSUS here, but for FIT on shard 1");
    }

    private static List<Integer> loads(Simulation simulation) {
        return IntStream.range(0, 3)
                .mapToObj(shard -> simulation.task(shard).loads)
                .collect(Collectors.toList());
    }
}
