package dev.dewpoint.core.epoch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.sample.Sample;
import dev.dewpoint.core.sample.SampleRequest;
import dev.dewpoint.core.sample.ShardPort;
import dev.dewpoint.core.sample.Unavailable;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.testing.NaiveGraph;
import dev.dewpoint.testing.RandomHistory;
import dev.dewpoint.testing.SampleFile;
import dev.dewpoint.testing.WindowedHistory;
import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples from simulated shards, against a naive graph and against the odds. */
@Timeout(300)
class SamplesTest {
    private static final int PAPERS = 400;
    private static final int DRAWS = 400;

    private record Taken(Map<String, Object> request, Offsets offsets, byte[] bytes, SampleFile file) {}

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("seeds", 48) / 4);
    }

    /** One thread asks all the time, also in the middle of rounds and crashes. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void fullNeighbourhoodsAreThoseOfTheGraphAtTheirOffsets(long seed) {
        RandomHistory history = new RandomHistory(seed, 1 + (int) (seed % 4), 20 + (int) (seed * 7 % 60), 0.1);
        checkThroughout(history.config(), history.events(), seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1, 2})
    void whatHasLeftItsWindowIsInNoSample(long seed) {
        WindowedHistory history = new WindowedHistory(seed, 1 + (int) seed, 600);
        checkThroughout(history.config(), WindowedHistory.parse(history.config(), history.records()), seed);
    }

    private static void checkThroughout(Config config, List<Event> events, long seed) {
        List<String> ids = events.stream()
                .flatMap(event ->
                        event.untimed() instanceof Event.Edge edge ? Stream.of(edge.src(), edge.dst()) : Stream.empty())
                .distinct()
                .toList();
        SplittableRandom random = new SplittableRandom(seed);
        SplittableRandom forAsker = random.split();
        AtomicBoolean done = new AtomicBoolean();
        List<Taken> taken = Collections.synchronizedList(new ArrayList<>());
        try (Simulation simulation = new Simulation(config, seed)) {
            CompletableFuture<Void> asker = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    try {
                        taken.add(take(simulation, anyRequest(ids, forAsker)));
                    } catch (Unavailable e) {
                        // It asks again, as a client does.
                    }
                    LockSupport.parkNanos(5_000_000);
                }
            });
            try {
                for (int from = 0, to; from < events.size(); from = to) {
                    to = Math.min(events.size(), from + 1 + random.nextInt(events.size() / 5));
                    simulation.send(events.subList(from, to));
                    simulation.stumble(0.3);
                    if (random.nextInt(3) > 0 || to == events.size()) {
                        simulation.settle();
                        taken.add(take(simulation, anyRequest(ids, random)));
                        Taken widest = take(simulation, Map.of("ids", ids, "fanout", List.of(-1, -1)));
                        taken.add(widest);
                        assertThat(widest.offsets())
                                .isEqualTo(simulation
                                        .manifests
                                        .get(simulation.manifests.size() - 1)
                                        .header()
                                        .offsets());
                    }
                }
            } finally {
                done.set(true);
            }
            asker.join();
            Map<Offsets, NaiveGraph> graphs = new HashMap<>();
            taken.forEach(sample -> check(sample, graphs.computeIfAbsent(sample.offsets(), simulation::graphAt)));
            assertThat(taken.stream()
                            .mapToInt(sample -> sample.file().arrows().size())
                            .sum())
                    .as("edges checked")
                    .isPositive();
        }
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void seedsAndEdgesAreDrawnEvenly(int shards) {
        try (Simulation simulation = star(shards)) {
            Function<Taken, Stream<?>> seeds = sample -> sample.file().seeds().stream();
            assertEven(
                    tally(simulation, Map.of("split", "train", "count", 40, "fanout", List.of()), 40, seeds), PAPERS);
            assertEven(
                    tally(
                            simulation,
                            Map.of("split", "train", "count", 40, "skip", 80, "fanout", List.of()),
                            40,
                            seeds),
                    PAPERS);
            // One paper has more edges than are shuffled in an array, and one has fewer.
            for (int paper = 0; paper < 2; paper++) {
                assertEven(
                        tally(
                                simulation,
                                Map.of("ids", List.of(paper), "fanout", List.of(12)),
                                12,
                                sample -> sample.file().arrows().stream()
                                        .filter(arrow -> !arrow.path().contains("rev_"))),
                        paper == 0 ? PAPERS - 2 : 48);
            }
            Map<Object, Integer> balanced = tally(
                    simulation,
                    Map.of("split", "train", "count", 10, "balanced", true, "fanout", List.of()),
                    10,
                    seeds);
            int rare = IntStream.range(0, PAPERS / 10)
                    .map(paper -> balanced.get(new NaiveGraph.Node(0, Integer.toString(paper))))
                    .sum();
            assertThat(rare).as("a tenth of the nodes is half of the seeds").isBetween(1850, 2150);
        }
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void aSeedFixesASampleAndAPassMeetsEachNodeOnce(int shards) {
        try (Simulation simulation = star(shards)) {
            Map<String, Object> request = Map.of("split", "train", "count", 9, "seed", 5);
            byte[] first = take(simulation, request).bytes();
            assertThat(take(simulation, request).bytes()).isEqualTo(first);
            List<NaiveGraph.Node> met = new ArrayList<>();
            for (int skip = 0; skip < PAPERS + 70; skip += 70) {
                List<NaiveGraph.Node> seeds = take(
                                simulation, Map.of("split", "train", "count", 70, "skip", skip, "seed", 1))
                        .file()
                        .seeds();
                assertThat(seeds).hasSize(Math.max(0, Math.min(70, PAPERS - skip)));
                met.addAll(seeds);
                simulation.task(0).crash();
                simulation.settle();
            }
            assertThat(met).hasSize(PAPERS).doesNotHaveDuplicates();
        }
    }

    /** All papers cite the first, some cite the second, and as many citations are hidden. */
    private static Simulation star(int shards) {
        Config config = ConfigSource.empty()
                .set("publish", "{interval: 0, members: true}")
                .set("partitions", Integer.toString(shards))
                .resolve(EvolvingGraph.schema(2));
        List<Event> events = new ArrayList<>();
        for (int paper = 0; paper < PAPERS; paper++) {
            String id = Integer.toString(paper);
            events.add(new Event.Node(0, id, Packed.EMPTY, false));
            events.add(new Event.Label(id, new int[] {paper < PAPERS / 10 ? 0 : 1}, Split.TRAIN, false));
            for (String cited : paper < 2 ? List.<String>of() : paper < 50 ? List.of("0", "1") : List.of("0")) {
                events.add(new Event.Edge(1, id, cited, "", false));
                events.add(new Event.Edge(1, "absent" + id, cited, "", false));
            }
        }
        Simulation simulation = new Simulation(config, 0);
        simulation.send(events);
        simulation.settle();
        return simulation;
    }

    private static Map<Object, Integer> tally(
            Simulation simulation, Map<String, Object> request, int each, Function<Taken, Stream<?>> drawn) {
        Map<Object, Integer> counts = new HashMap<>();
        for (int seed = 0; seed < DRAWS; seed++) {
            Map<String, Object> seeded = new HashMap<>(request);
            seeded.put("seed", seed);
            List<?> found = drawn.apply(take(simulation, seeded)).toList();
            assertThat(found).hasSize(each).doesNotHaveDuplicates();
            found.forEach(one -> counts.merge(one, 1, Integer::sum));
        }
        return counts;
    }

    /** Pearson's statistic is within four deviations of what chance gives. */
    private static void assertEven(Map<Object, Integer> counts, int candidates) {
        assertThat(counts).hasSize(candidates);
        double expected =
                counts.values().stream().mapToInt(count -> count).average().orElseThrow();
        assertThat(counts.values().stream()
                        .mapToDouble(count -> Math.pow(count - expected, 2) / expected)
                        .sum())
                .isLessThan(candidates + 4 * Math.sqrt(2.0 * candidates));
    }

    private static Map<String, Object> anyRequest(List<String> ids, SplittableRandom random) {
        List<Integer> fanout = Collections.nCopies(random.nextInt(4), -1);
        List<String> named =
                random.ints(6, 0, ids.size()).mapToObj(ids::get).distinct().toList();
        return random.nextBoolean()
                ? Map.of("ids", named, "fanout", fanout)
                : Map.of(
                        "split", Split.values()[random.nextInt(3)].spelling(),
                        "count", random.nextInt(20),
                        "balanced", random.nextBoolean(),
                        "fanout", fanout,
                        "seed", random.nextLong());
    }

    private static void check(Taken sample, NaiveGraph graph) {
        SampleRequest request = parse(sample.request());
        int target = graph.schema().target();
        sample.file().checkFull(graph, request.fanout().length, request.split());
        if (request.split() == null) {
            List<NaiveGraph.Node> named = request.ids().stream()
                    .map(id -> new NaiveGraph.Node(target, id))
                    .toList();
            assertThat(sample.file().seeds())
                    .isEqualTo(named.stream().filter(graph.nodes()::containsKey).toList());
            assertThat(sample.file().metadata().get("missing").list().stream()
                            .map(Tree::text)
                            .toList())
                    .isEqualTo(named.stream()
                            .filter(node -> !graph.nodes().containsKey(node))
                            .map(NaiveGraph.Node::id)
                            .toList());
            return;
        }
        long available = graph.nodes().keySet().stream()
                .filter(node -> node.type() == target)
                .map(node -> graph.label(node.id()))
                .filter(label -> label != null && label.split() == request.split())
                .count();
        assertThat(sample.file().seeds()).hasSize((int) Math.min(available, request.count()));
    }

    private static SampleRequest parse(Map<String, Object> request) {
        return SampleRequest.parse(Tree.toJson(request).getBytes(UTF_8));
    }

    private static Taken take(Simulation simulation, Map<String, Object> request) {
        List<ShardPort> ports = simulation.ports();
        if (ports == null) {
            throw new Unavailable("a shard has crashed");
        }
        Sample.Allowance ample = new Sample.Allowance() {
            @Override
            public long maxBytes() {
                return Integer.MAX_VALUE;
            }

            @Override
            public void claim(long bytes) {}
        };
        try (Sample sample = new Sample(simulation.config(), "test", ports, parse(request), ample)) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            sample.writeTo(Channels.newChannel(out));
            assertThat(out.size()).isEqualTo(sample.bytes());
            byte[] bytes = out.toByteArray();
            return new Taken(
                    request,
                    sample.edition().offsets(),
                    bytes,
                    new SampleFile(simulation.config().schema(), bytes));
        }
    }
}
