package dev.dewpoint.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.testing.MemoryStore;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairMapTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void deadlinesAndNamedEdgesAgreeWithMapsAcrossRestores(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MemoryStore store = new MemoryStore();
        Map<Deadlines.Key, Long> model = new HashMap<>();
        long now = 0;
        for (int epoch = 0; epoch < 60; epoch++) {
            Deadlines deadlines = new Deadlines();
            NamedEdges named = new NamedEdges();
            Checkpoints checkpoints =
                    new Checkpoints(store, Map.of("deadlines", deadlines, "named", named), Map.of(), 0, epoch);
            for (int change = random.nextInt(400); change > 0; change--) {
                Deadlines.Key key = new Deadlines.Key(random.nextInt(30), 1 + random.nextInt(30));
                long due = random.nextInt(4) == 0 ? Deadlines.NEVER : now + random.nextInt(100);
                deadlines.set(key.pair(), key.tag(), due);
                named.set(key.pair(), key.tag(), due != Deadlines.NEVER);
                model.compute(key, (unused, old) -> due == Deadlines.NEVER ? null : due);
            }
            now += random.nextInt(epoch % 10 == 9 ? 200 : 15);
            long watermark = now;
            deadlines.expire(watermark, key -> {
                assertThat(model.remove(key)).isLessThanOrEqualTo(watermark);
                named.set(key.pair(), key.tag(), false);
            });
            assertThat(model.values()).allMatch(due -> due > watermark).hasSize(deadlines.size());
            for (long pair = 0; pair < 30; pair++) {
                long wanted = pair;
                assertThat(named.tagsOf(pair))
                        .containsExactlyInAnyOrder(model.keySet().stream()
                                .filter(key -> key.pair() == wanted)
                                .mapToLong(Deadlines.Key::tag)
                                .toArray());
            }
            checkpoints.write(epoch + 1);
            checkpoints.dropPrevious();
        }
    }
}
