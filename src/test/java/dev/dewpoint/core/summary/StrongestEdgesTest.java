package dev.dewpoint.core.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.core.state.Runs;
import dev.dewpoint.core.state.SortedLists;
import dev.dewpoint.core.state.Space;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrongestEdgesTest {
    @ParameterizedTest(name = "{0} source rows")
    @ValueSource(ints = {1, 5, 40, 2000})
    void revisingGivesWhatChoosingAfreshDoes(int sources) {
        SplittableRandom random = new SplittableRandom(sources);
        SortedLists counts = new SortedLists(Space.onHeap());
        StrongestEdges rule = new StrongestEdges(0.1);
        int[] kept = {};
        for (int step = 0; step < 2000; step++) {
            // Squared, so that some sources are much heavier than others.
            int[] changed = random.doubles(1 + random.nextInt(step % 50 == 0 ? 200 : 4))
                    .mapToInt(share -> (int) (share * share * sources))
                    .sorted()
                    .distinct()
                    .toArray();
            Runs change = new Runs();
            int bias = step / 500 % 2 == 0 ? 1 : -1;
            Arrays.stream(changed).forEach(source -> change.add(source, random.nextInt(-2, 3) + bias));
            counts.add(7, change);
            kept = rule.revise(counts, 7, kept, changed);
            assertThat(kept).as("at step %d", step).isEqualTo(rule.choose(counts, 7));
        }
    }
}
