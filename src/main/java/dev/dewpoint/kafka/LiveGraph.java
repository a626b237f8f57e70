package dev.dewpoint.kafka;

import dev.dewpoint.graph.NamedGraph;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.RecordParser;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Slice;
import dev.dewpoint.io.Tree;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.shard.EventBatch;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The whole graph of a service, read from its input topics. It can be brought forward again and again. */
public final class LiveGraph {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int RECORDS_PER_TASK = 2048;

    private final Cluster cluster;
    private final InputGuard guard;
    private final GraphBuilder builder;
    private final AtomicLong rejected = new AtomicLong();
    private Offsets read = Offsets.NONE;

    public LiveGraph(Cluster cluster, boolean acceptMissingEvents) {
        this.cluster = cluster;
        guard = new InputGuard(cluster, Map.of(), acceptMissingEvents);
        builder = new GraphBuilder(cluster.config());
    }

    public Offsets offsets() {
        return read;
    }

    public long rejected() {
        return rejected.get();
    }

    public @Nullable Long watermark() {
        return builder.watermark();
    }

    /** The graph as of {@code until}, which must not lie before {@link #offsets}. */
    public NamedGraph upTo(Offsets until, Progress progress) {
        read(until, progress);
        return builder.build(null);
    }

    /** The graph that a snapshot stands for. */
    public NamedGraph asOf(Header snapshot, Progress progress) {
        read(snapshot.offsets(), progress);
        return builder.build(Objects.requireNonNullElse(snapshot.watermark(), Long.MIN_VALUE));
    }

    private void read(Offsets until, Progress progress) {
        if (!cluster.ends(cluster.inputTopics()).covers(until)) {
            throw new Refusal("the input topics end before the offsets " + Tree.toJson(until.toMap())
                    + "; is the snapshot another service's?");
        }
        long total = until.beyond(read);
        AtomicLong done = new AtomicLong();
        guard.checkBetween(read, until);
        TopicScan.read(cluster, read, until, PATIENCE, records -> {
            Parallel.mapRanges(records.size(), RECORDS_PER_TASK, (from, to) -> parse(records.subList(from, to)))
                    .forEach(builder::apply);
            progress.report("Reading", done.addAndGet(records.size()), total);
        });
        // Again, as records may have been deleted just ahead of the reader.
        guard.checkBetween(read, until);
        read = until;
    }

    private byte[] parse(List<ConsumerRecord<byte[], byte[]>> records) {
        RecordParser parser = new RecordParser(cluster.config());
        EventBatch batch = new EventBatch(cluster.config().schema(), 1);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                parser.parse(
                                new Offsets.Partition(record.topic(), record.partition()),
                                Slice.of(record.key()),
                                Slice.of(record.value()))
                        .forEach(batch::add);
            } catch (Refusal e) {
                rejected.incrementAndGet();
            }
        }
        return batch.take().get(0);
    }
}
