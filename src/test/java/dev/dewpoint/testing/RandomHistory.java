package dev.dewpoint.testing;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A seeded config, and events that grow a graph under it, churn it, and then delete every part of it. */
public final class RandomHistory {
    private final SplittableRandom random;
    private final Config config;
    private final int ids;
    private final List<Event> events = new ArrayList<>();

    /** Each type has up to {@code ids} nodes. */
    public RandomHistory(long seed, int shards, int ids, double... ratios) {
        random = new SplittableRandom(seed);
        this.ids = ids;
        String classes = IntStream.range(0, random.nextInt(4) == 0 ? 40 : 1 + random.nextInt(4))
                .mapToObj(index -> "c" + index)
                .collect(Collectors.joining(", "));
        ConfigSource source = ConfigSource.ofText("test", """
                name: history
                nodes: {item: {features: 5}, text: {features: 40}, shop: {}, tag: {implicit: true}}
                relations:
                  describes: {from: text, to: item}
                  resembles: {from: item, to: item}
                  sells: {from: shop, to: item, reverse: false}
                  tagged: {from: text, to: tag}
                publish: {interval: 0, members: true}
                """)
                .set(
                        "target",
                        "{type: %s, classes: [%s], multilabel: %s}"
                                .formatted(random.nextInt(6) == 0 ? "tag" : "item", classes, random.nextInt(3) == 0))
                .set("partitions", Integer.toString(shards))
                .set("condense.seed", Long.toString(seed))
                .set("condense.ratio", Double.toString(ratios[random.nextInt(ratios.length)]));
        if (seed % 3 == 2) {
            source.set("condense.method", "hgc-rc")
                    .set("condense.hops", Integer.toString(random.nextInt(4)))
                    .set("condense.clustering", random.nextBoolean() ? "spectral" : "kmeans")
                    .set("condense.budget", random.nextBoolean() ? "training" : "target")
                    .set("condense.delta", random.nextBoolean() ? "0.5" : "0.3");
        }
        config = (random.nextInt(6) == 0
                        ? source.set("condense.max_nodes", Integer.toString(1 + random.nextInt(ids)))
                        : source)
                .resolve();

        double labelShare = random.nextBoolean() ? 0.15 : 0.01;
        for (int step = 0; step < 16 * ids; step++) {
            boolean removes = !events.isEmpty() && random.nextDouble() < (step < 8 * ids ? 0.05 : 0.4);
            events.add(removes ? events.get(random.nextInt(events.size())).undoing() : upsert(labelShare));
        }
        List<Event> deletes = new ArrayList<>(events.stream()
                .filter(event -> !event.delete())
                .map(Event::undoing)
                .toList());
        Collections.shuffle(deletes, new Random(seed));
        events.addAll(deletes);
    }

    public Config config() {
        return config;
    }

    public List<Event> events() {
        return events;
    }

    /** The events while the graph is at its fullest. */
    public List<Event> growth() {
        return events.subList(0, 12 * ids);
    }

    private Event upsert(double labelShare) {
        Schema schema = config.schema();
        double pick = random.nextDouble();
        if (pick < labelShare) {
            int[] classes = random.ints(
                            schema.multilabel() ? random.nextInt(3) : 1,
                            0,
                            schema.classes().size())
                    .sorted()
                    .distinct()
                    .toArray();
            return new Event.Label(id(), classes, random.nextInt(4) == 0 ? Split.VAL : Split.TRAIN, false);
        }
        if (pick < 0.55) {
            int type = random.nextInt(3);
            return new Event.Node(type, id(), features(schema.type(type).features()), false);
        }
        boolean hub = random.nextInt(5) == 0;
        return new Event.Edge(
                random.nextInt(schema.relations().size()),
                id(),
                hub ? "0" : id(),
                random.nextInt(4) == 0 ? "e" + random.nextInt(3) : "",
                false);
    }

    private String id() {
        int number = random.nextInt(ids);
        return number % 7 == 3 ? "a long, \"odd\"\nnäme " + number : Integer.toString(number);
    }

    private float[] features(int width) {
        float[] values = new float[width];
        double filled = width > 10 && random.nextInt(10) > 0 ? 0.1 : 0.9;
        float scale = random.nextInt(50) == 0 ? 1e30f : 1;
        for (int column = 0; column < width; column++) {
            values[column] =
                    random.nextDouble() < filled ? (float) random.nextGaussian() * scale + (column == 0 ? 1e6f : 0) : 0;
        }
        return Packed.of(values, 0, width);
    }
}
