package dev.dewpoint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.config.Config;
import dev.dewpoint.epoch.Message;
import dev.dewpoint.input.RecordParser;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Slice;
import dev.dewpoint.io.Tree;
import dev.dewpoint.shard.EventBatch;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Offsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Checks the events of one input partition, and forwards them to the shards in batches. Bad ones go aside. */
final class IngestProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    /** How much of a bad event is repeated. All of it stays on the input topic. */
    private static final int MAX_QUOTED_BYTES = 32 * 1024;

    private final Config config;

    private final RecordParser parser;
    private final EventBatch batch;
    private ProcessorContext<byte[], byte[]> context;
    private Offsets.Partition partition;
    private Figures counts;

    IngestProcessor(Config config) {
        this.config = config;

        parser = new RecordParser(config);
        batch = new EventBatch(config.schema(), config.partitions());
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        partition = new Offsets.Partition("", 0);
        counts = new Figures();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Bundle bundle = Bundle.decode(record.value());
        partition = new Offsets.Partition(
                context.recordMetadata().orElseThrow().topic(), context.taskId().partition());
        counts = new Figures();
        Message.Stretch stretch =
                new Message.Stretch(partition, bundle.nextOffset(), bundle.backlog(), config.revision());
        bundle.forEach(this::ingest);
        List<byte[]> batches = batch.take();
        for (int shard = 0; shard < config.partitions(); shard++) {
            for (byte[] message : Message.ofBatch(stretch, System.currentTimeMillis(), counts, batches.get(shard))) {
                context.forward(ServiceTopology.toShard(shard, message), ServiceTopology.BATCHES_OUT);
            }
        }
        if (!bundle.backlog()) {
            context.commit();
        }
    }

    private void ingest(long offset, long millis, @Nullable Slice key, @Nullable Slice value) {
        try {
            parser.parse(partition, key, value).forEach(batch::add);
            counts.add(Figure.EVENTS, parser.lastKind(), 1);
        } catch (Refusal refusal) {
            counts.add(Figure.REJECTIONS, parser.lastKind(), 1);
            Map<String, @Nullable Object> report = new LinkedHashMap<>();
            report.put("reason", refusal.getMessage());
            report.put("topic", partition.topic());
            report.put("partition", partition.number());
            report.put("offset", offset);
            report.put("key", quote(key));
            report.put("value", quote(value));
            context.forward(
                    new Record<byte[], byte[]>(null, Tree.toJson(report).getBytes(UTF_8), System.currentTimeMillis()),
                    ServiceTopology.REJECTED_OUT);
        }
    }

    private static @Nullable String quote(@Nullable Slice field) {
        return field == null
                ? null
                : new String(field.bytes(), field.from(), Math.min(field.length(), MAX_QUOTED_BYTES), UTF_8);
    }
}
