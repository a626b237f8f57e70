package dev.dewpoint.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.demo.EvolvingGraph;
import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Split;
import dev.dewpoint.io.Progress;
import dev.dewpoint.shard.EventBatch;
import dev.dewpoint.shard.Peers;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Snapshot;
import dev.dewpoint.tensor.Dtype;
import dev.dewpoint.tensor.TensorReader;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.Promises;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CondenserTest {
    private static final Config CONFIG =
            ConfigSource.empty().set("condense.ratio", "0.05").resolve(EvolvingGraph.schema(24));
    private static final List<Event> EVENTS = new ArrayList<>();

    @BeforeAll
    static void generate() {
        EvolvingGraph graph = new EvolvingGraph(3, 24, EVENTS::add);
        graph.grow(6000);
        graph.churn(5000);
    }

    @Test
    void keepsThePromisesAndUsesTheBudget() {
        Condenser condenser = loaded(CONFIG, EVENTS);
        Snapshot snapshot = condenser.condenseAlone(0, Progress.NONE);
        NaiveGraph graph = new NaiveGraph(CONFIG.schema(), EVENTS);
        Promises.check(graph, CONFIG.condense(), snapshot, new Members(condenser.members(true)));
        assertThat((double) snapshot.rowCount())
                .isGreaterThan(0.97 * 0.05 * graph.nodes().size());
    }

    @Test
    void authorsOfOneFieldShareRows() {
        Condenser condenser = loaded(CONFIG, EVENTS);
        condenser.condenseAlone(0, Progress.NONE);
        Map<Integer, int[]> fieldsByRow = new HashMap<>();
        new Members(condenser.members(true)).forEach((type, id, row) -> {
            if (type == 1) {
                fieldsByRow.computeIfAbsent(row, unused -> new int[8])[Integer.parseInt(id) % 8]++;
            }
        });
        double inMajority = fieldsByRow.values().stream()
                .mapToInt(fields -> Arrays.stream(fields).max().orElseThrow())
                .sum();
        // Chance gives a little over an eighth.
        assertThat(inMajority
                        / fieldsByRow.values().stream()
                                .flatMapToInt(Arrays::stream)
                                .sum())
                .isGreaterThan(0.8);
    }

    @Test
    void theSeedAloneDecidesTheResult() throws Exception {
        byte[] expected = condense(CONFIG, EVENTS);
        for (int threads : new int[] {1, 5}) {
            ForkJoinPool pool = new ForkJoinPool(threads);
            assertThat(pool.submit(() -> condense(CONFIG, EVENTS)).get()).isEqualTo(expected);
            pool.shutdown();
        }
        Config reseeded =
                ConfigSource.empty().set("condense", "{ratio: 0.05, seed: 1}").resolve(CONFIG.schema());
        assertThat(sizes(condense(reseeded, EVENTS))).isNotEqualTo(sizes(expected));
    }

    @Test
    void validationAndTestLabelsChangeNothing() {
        List<Event> changed = new ArrayList<>(List.of(new Event.Label("unknown", new int[] {1}, Split.TEST, false)));
        for (Event event : EVENTS) {
            changed.add(
                    event instanceof Event.Label label && label.split() != Split.TRAIN
                            ? new Event.Label(label.id(), new int[] {0}, Split.VAL, false)
                            : event);
        }
        assertThat(condense(CONFIG, changed)).isEqualTo(condense(CONFIG, EVENTS));
    }

    private static int[] sizes(byte[] file) {
        return TensorReader.of(file).get("size/author", Dtype.I64).readInts();
    }

    private static byte[] condense(Config config, List<Event> events) {
        return Promises.bytesOf(loaded(config, events).condenseAlone(0, Progress.NONE));
    }

    private static Condenser loaded(Config config, List<Event> events) {
        EventBatch batch = new EventBatch(1);
        events.forEach(batch::add);
        Condenser condenser = new Condenser(config, Peers.ALONE);
        condenser.apply(batch.take(0));
        return condenser;
    }
}
