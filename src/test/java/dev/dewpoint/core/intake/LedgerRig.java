package dev.dewpoint.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.input.RecordParser;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.testing.MemoryStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes records of the table {@code t} through the parser, the codec and the ledgers, and keeps what they give. */
final class LedgerRig {
    private final Config config;
    private final RecordParser parser;
    private final MemoryStore store = new MemoryStore();
    private final Map<Event, Event> given = new HashMap<>();
    private final Map<String, Durable> tables = new TreeMap<>();
    private Ledgers ledgers;
    private Checkpoints checkpoints;
    private long epoch;

    LedgerRig(String mapping) {
        this("{}", "", mapping);
    }

    LedgerRig(String userType, String relationKeys, String mapping) {
        config = ConfigSource.ofText("test", """
                name: club
                nodes: {user: %s, team: {implicit: true}}
                relations: {in: {from: user, to: team%s}}
                target: {type: user, classes: [a, b]}
                tables: {t: {topic: db.t, %s}}
                """.formatted(userType, relationKeys, mapping))
                .resolve();
        parser = new RecordParser(config);
        open();
    }

    /** Single quotes stand for double ones. */
    LedgerRig record(String key, String value) {
        return on("db.t", key, value);
    }

    LedgerRig change(String key, String op, long lsn, String after) {
        return record(key, "{'op':'%s','before':null,'after':%s,'source':{'lsn':%d}}".formatted(op, after, lsn));
    }

    LedgerRig on(String topic, String key, String value) {
        parser.parse(new Offsets.Partition(topic, 0), json(key), json(value)).forEach(this::take);
        return this;
    }

    LedgerRig expire(long watermark) {
        for (int stage = 0; stage < Ledgers.STAGES; stage++) {
            ledgers.expire(stage, "t", watermark, this::take);
        }
        return this;
    }

    LedgerRig restart() {
        checkpoints.write(++epoch);
        checkpoints.dropPrevious();
        open();
        return this;
    }

    LedgerEntries entries(String ledger) {
        return (LedgerEntries) tables.get(ledger + "/t");
    }

    long entryCount() {
        return tables.values().stream()
                .filter(LedgerEntries.class::isInstance)
                .flatMap(table -> ((LedgerEntries) table).keys())
                .count();
    }

    /** Such as {@code 1>red}. */
    List<String> edges() {
        return all(Event.Edge.class).stream()
                .map(edge -> edge.src() + ">" + edge.dst())
                .sorted()
                .toList();
    }

    /** Such as {@code 1=a train}. */
    List<String> labels() {
        return all(Event.Label.class).stream()
                .map(label -> label.id() + "=" + config.schema().classes().get(label.classes()[0]) + " "
                        + label.split().spelling())
                .sorted()
                .toList();
    }

    Map<String, float[]> nodes() {
        Map<String, float[]> nodes = new TreeMap<>();
        all(Event.Node.class)
                .forEach(node -> nodes.put(
                        node.id(),
                        Packed.unpack(node.features(), config.schema().type(0).features())));
        return nodes;
    }

    private <T> List<T> all(Class<T> kind) {
        return given.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private void take(Event sent) {
        ByteWriter out = new ByteWriter();
        EventCodec.write(sent, out);
        Event event = EventCodec.read(new ByteReader(out.take()));
        if (Ledgers.stageOf(event) < Ledgers.STAGES) {
            ledgers.apply(event, this::take);
        } else {
            given.compute(event.undoing(), (key, old) -> event.delete() ? null : event.untimed());
        }
    }

    private void open() {
        ledgers = new Ledgers(config, Space.onHeap());
        ledgers.addDurables(tables);
        checkpoints = new Checkpoints(store, tables, Map.of(), 0, epoch);
    }

    private static Slice json(String text) {
        return text == null ? null : Slice.of(text.replace('\'', '"').getBytes(UTF_8));
    }
}
