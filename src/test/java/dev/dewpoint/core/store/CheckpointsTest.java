package dev.dewpoint.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.testing.MemoryStore;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointsTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void returnsToEitherOfTheLastTwoCheckpointsFromABoundedLog(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MemoryStore store = new MemoryStore();
        SortedLists table = new SortedLists(Space.onHeap());
        Checkpoints checkpoints = new Checkpoints(store, Map.of("table", table), Map.of(), 0, 0);
        int[][] model = new int[300][50];
        long epoch = 0;
        for (int round = 0; round < 600; round++) {
            int[][] before = Arrays.stream(model).map(int[]::clone).toArray(int[][]::new);
            for (int change = 0; change < 60; change++) {
                change(table, model, random);
            }
            checkpoints.write(++epoch);
            if (random.nextInt(12) == 0) {
                if (random.nextBoolean()) {
                    epoch--;
                    model = before;
                }
                table = new SortedLists(Space.onHeap());
                checkpoints = new Checkpoints(store, Map.of("table", table), Map.of(), 0, epoch);
                assertThat(Checkpoints.latest(store)).isEqualTo(epoch);
                assertThat(dense(table)).isEqualTo(model);
            }
            checkpoints.dropPrevious();
        }
        assertThat(dense(table)).isEqualTo(model);
        // The changes alone came to about 450 kB.
        assertThat(store.bytes()).isLessThan(250_000);
    }

    @Test
    void anEntryMayBeLargerThanAStoredValue() {
        MemoryStore store = new MemoryStore();
        SortedLists table = new SortedLists(Space.onHeap());
        Checkpoints checkpoints = new Checkpoints(store, Map.of("table", table), Map.of(), 0, 0);
        Runs hub = new Runs();
        IntStream.range(0, 2_000_000).forEach(column -> hub.add(column, 1));
        table.add(7, hub);
        checkpoints.write(1);

        SortedLists restored = new SortedLists(Space.onHeap());
        new Checkpoints(store, Map.of("table", restored), Map.of(), 0, 1).dropPrevious();
        assertThat(restored.size(7)).isEqualTo(2_000_000);
        assertThat(restored.count(7, 1_999_999)).isOne();
    }

    private static void change(SortedLists table, int[][] model, SplittableRandom random) {
        int row = random.nextInt(model.length);
        Runs runs = new Runs();
        for (int column = random.nextInt(20); column < model[row].length; column += 1 + random.nextInt(20)) {
            int count = random.nextInt(4);
            runs.add(column, count - model[row][column]);
            model[row][column] = count;
        }
        table.add(row, runs);
    }

    private static int[][] dense(SortedLists table) {
        return IntStream.range(0, 300)
                .mapToObj(row -> IntStream.range(0, 50)
                        .map(column -> table.count(row, column))
                        .toArray())
                .toArray(int[][]::new);
    }
}
