package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.epoch.Message;
import dev.dewpoint.core.epoch.RejectionReport;
import dev.dewpoint.input.RecordBatcher;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Checks the records of the input partitions of one number, and forwards them to the shards in batches. */
final class IngestProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private final Config config;
    private final RecordBatcher batcher;
    private ProcessorContext<byte[], byte[]> context;

    IngestProcessor(Config config) {
        this.config = config;
        batcher = new RecordBatcher(config, config.partitions(), List.of());
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Bundle bundle = Bundle.decode(record.value());
        Offsets.Partition partition = new Offsets.Partition(
                context.recordMetadata().orElseThrow().topic(), context.taskId().partition());
        bundle.forEach((offset, stamp, key, value) -> {
            Refusal refusal = batcher.add(partition, offset, stamp, key, value);
            if (refusal != null) {
                // Shard 0 publishes it, as only that knows whether the record has been read before.
                byte[] report = RejectionReport.of(String.valueOf(refusal.getMessage()), partition, offset, key, value);
                forward(0, new Message.Rejected(partition, offset, report).encode());
            }
        });
        Message.Stretch stretch =
                new Message.Stretch(partition, bundle.nextOffset(), bundle.backlog(), config.revision());
        List<byte[]> batches = batcher.take(bundle.nextOffset());
        for (int shard = 0; shard < batches.size(); shard++) {
            for (byte[] message : Message.ofBatch(stretch, batches.get(shard))) {
                forward(shard, message);
            }
        }
        if (!bundle.backlog()) {
            context.commit();
        }
    }

    private void forward(int shard, byte[] message) {
        context.forward(ServiceTopology.toShard(shard, message));
    }
}
