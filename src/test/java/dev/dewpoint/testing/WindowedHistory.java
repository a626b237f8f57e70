package dev.dewpoint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.RecordParser;
import dev.dewpoint.snapshot.Offsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded records for a graph with time windows: events and the rows of a table, late, stray and without a time too. */
public final class WindowedHistory {
    public static final long START = 1_600_000_000_000L;
    public static final long STEP = 1000;

    private final Config config;
    private final List<String> records = new ArrayList<>();

    public WindowedHistory(long seed, int shards, int length) {
        config = ConfigSource.ofText("test", """
                name: windowed
                nodes: {account: {features: 2}, session: {features: 1, ttl: 90s}, shop: {implicit: true}}
                relations:
                  opens: {from: account, to: session}
                  visits: {from: session, to: shop, ttl: 40s}
                  pays: {from: account, to: shop, ttl: 1m}
                target: {type: account, classes: [a, b]}
                condense: {ratio: 0.3}
                publish: {interval: 0, members: true}
                tables:
                  payments: {topic: payments, key: id, time: at, edges: [{relation: pays, src: account, dst: shop}]}
                """)
                .set("partitions", Integer.toString(shards))
                .set("target.type", seed % 2 == 0 ? "account" : "session")
                .resolve();
        SplittableRandom random = new SplittableRandom(seed);
        for (int step = 0; step < length; step++) {
            int pick = random.nextInt(50);
            String time = pick == 0
                    ? "null"
                    : pick == 1
                            ? "4102444800000"
                            : Long.toString(START + STEP * (step - (pick < 10 ? random.nextInt(120) : 0)));
            String tail = ",'op':'%s','ts':%s}".formatted(random.nextInt(8) == 0 ? "delete" : "upsert", time);
            int one = random.nextInt(12);
            int other = random.nextInt(12);
            records.add((switch (random.nextInt(7)) {
                        case 0 ->
                            "events\t{'kind':'node','type':'account','id':%d,'features':[%d,1]".formatted(one, other)
                                    + tail;
                        case 1 ->
                            "events\t{'kind':'node','type':'session','id':%d,'features':[%d]".formatted(one, other)
                                    + tail;
                        case 2 ->
                            "events\t{'kind':'edge','relation':'opens','src':%d,'dst':%d".formatted(one, other) + tail;
                        case 3 ->
                            "events\t{'kind':'edge','relation':'visits','src':%d,'dst':%d,'id':'%s'"
                                            .formatted(one, other % 3, "x".repeat(pick % 3))
                                    + tail;
                        case 4 ->
                            "events\t{'kind':'label','id':%d,'label':'%s','split':'%s'"
                                            .formatted(one, other < 6 ? "a" : "b", other % 3 == 0 ? "val" : "train")
                                    + tail;
                        default ->
                            "payments\t{'id':%d,'account':%d,'shop':%d,'at':%s,'__deleted':%s}"
                                    .formatted(random.nextInt(40), one, other % 3, time, random.nextInt(8) == 0);
                    })
                    .replace('\'', '"'));
        }
    }

    public Config config() {
        return config;
    }

    /** Each is its topic, a tab, and its value. */
    public List<String> records() {
        return records;
    }

    public static List<Event> parse(Config config, List<String> records) {
        RecordParser parser = new RecordParser(config);
        return records.stream()
                .map(record -> record.split("\t", 2))
                .flatMap(fields ->
                        parser
                                .parse(new Offsets.Partition(fields[0], 0), null, Slice.of(fields[1].getBytes(UTF_8)))
                                .stream())
                .toList();
    }
}
