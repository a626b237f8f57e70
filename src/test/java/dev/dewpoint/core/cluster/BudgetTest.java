package dev.dewpoint.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.generated.EvolvingGraph;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void everyRowIsGivenOutWhileNodesRemain() {
        for (int seed = 0; seed < 500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            int[][] sizes = {new int[4], new int[1], new int[1]};
            long[] populations = new long[3];
            for (int type = 0; type < 3; type++) {
                Arrays.setAll(sizes[type], role -> random.nextInt(1 << random.nextInt(20)));
                populations[type] = Apportion.sum(sizes[type]) * (1 + random.nextInt(50));
            }
            Budget budget = share(populations, sizes);
            assertThat(sum(budget.quotas())).as("seed %d", seed).isEqualTo(Math.min(budget.total(), sum(sizes)));
        }
    }

    @Test
    void aSmallTargetTypeBesideLargeOthersKeepsItsExamples() {
        Budget budget = share(new long[] {2000, 1_000_000, 0}, new int[][] {{0, 1000, 1000}, {1_000_000}, {0}});
        assertThat(Apportion.sum(budget.quotas()[0])).isEqualTo(budget.total() / 8);
    }

    @Test
    void aRareClassGetsFarMoreRowsThanItsSizeWould() {
        Budget budget = share(new long[] {100_000, 100_000, 0}, new int[][] {{0, 99_900, 100}, {100_000}, {0}});
        assertThat(budget.quotas()[0][2]).isEqualTo(100);
    }

    private static Budget share(long[] populations, int[][] sizes) {
        Schema schema = EvolvingGraph.schema(1);
        return new SharedBudgeting(ConfigSource.empty().resolve(schema).condense())
                .share(new Extent(schema, populations, new long[] {1000, 30_000, 5_000_000}), sizes);
    }

    private static long sum(int[][] counts) {
        return Arrays.stream(counts).mapToLong(Apportion::sum).sum();
    }
}
