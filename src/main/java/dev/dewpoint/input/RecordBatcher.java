package dev.dewpoint.input;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.intake.Vocabulary;
import dev.dewpoint.snapshot.Addition;
import dev.dewpoint.snapshot.Offsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the records of an input partition into batches for the shards. Serves one thread. */
public final class RecordBatcher {
    private final Config config;
    private final RecordParser parser;
    private final EventBatch batch;
    private final List<Addition> additions;

    /** A record that came before one of the {@code additions} is read as it was then. */
    public RecordBatcher(Config config, int shards, List<Addition> additions) {
        this.config = config;
        this.additions = additions;
        parser = new RecordParser(config);
        batch = new EventBatch(config.schema(), shards);
    }

    /** Returns why the record is rejected, or null. {@code stamp} is its Kafka timestamp. */
    public @Nullable Refusal add(
            Offsets.Partition partition, long offset, long stamp, @Nullable Slice key, @Nullable Slice value) {
        List<Event> events;
        try {
            events = parser.parse(partition, key, value);
            for (Addition addition : additions) {
                events = offset < addition.offsets().of(partition) ? without(addition, partition, events) : events;
            }
        } catch (Refusal refusal) {
            batch.begin(offset, stamp, parser.lastKind(), true);
            return refusal;
        }
        batch.begin(offset, stamp, parser.lastKind(), false);
        for (Event event : events) {
            batch.add(event);
        }
        return null;
    }

    /** Each shard's batch of the records so far, after which the partition stands at {@code nextOffset}. */
    public List<byte[]> take(long nextOffset) {
        return batch.take(nextOffset, Vocabulary.of(config));
    }

    private List<Event> without(Addition addition, Offsets.Partition partition, List<Event> events) {
        boolean ofTable =
                config.tables().stream().anyMatch(table -> partition.topic().equals(table.topic()));
        List<Event> known = events.stream()
                .filter(event -> !uses(addition, event.untimed()))
                .toList();
        if (known.size() < events.size() && !ofTable) {
            throw new Refusal("it has a name that the config gained only later");
        }
        return known;
    }

    private boolean uses(Addition addition, Event event) {
        Schema schema = config.schema();
        if (event instanceof Event.Node node) {
            return addition.types().contains(schema.type(node.type()).name());
        }
        if (event instanceof Event.Edge edge) {
            return addition.relations()
                    .contains(schema.relations().get(edge.relation()).name());
        }
        if (event instanceof Event.Label label) {
            return Arrays.stream(label.classes())
                    .mapToObj(schema.classes()::get)
                    .anyMatch(addition.classes()::contains);
        }
        if (event instanceof Event.TuplePart part) {
            return uses(addition, part.tuple());
        }
        return addition.tables().contains(Intake.tableOf(event))
                || (event instanceof Event.TableTuple tuple
                        && tuple.events().stream().anyMatch(part -> uses(addition, part.untimed())));
    }
}
