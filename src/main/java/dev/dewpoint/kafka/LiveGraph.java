package dev.dewpoint.kafka;

import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.state.HiddenEdges;
import dev.dewpoint.input.GraphBuilder;
import dev.dewpoint.input.RecordBatcher;
import dev.dewpoint.snapshot.Addition;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Reading;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The whole graph of a service, read from its input topics as the service reads them. It can be brought forward. */
public final class LiveGraph {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int RECORDS_PER_TASK = 2048;

    private final Cluster cluster;
    private final InputGuard guard;
    private final GraphBuilder builder;
    private final Map<Offsets.Partition, Deque<byte[]>> batches = new HashMap<>();
    private final Merger merger = new Merger(partition -> queue(partition).remove());
    private List<Addition> additions = List.of();
    private Offsets read = Offsets.NONE;

    public LiveGraph(Cluster cluster, boolean acceptMissingEvents) {
        this.cluster = cluster;
        guard = new InputGuard(cluster, Map.of(), acceptMissingEvents);
        builder = new GraphBuilder(cluster.config());
    }

    public Reading reading() {
        return new Reading(read, builder.rejected(), builder.watermarks(), additions);
    }

    public List<HiddenEdges> hiddenEdges() {
        return builder.hiddenEdges();
    }

    /** The graph as of {@code until}, which must not lie before what has been read. */
    public NamedGraph upTo(Offsets until, Progress progress) {
        Manifest newest = SnapshotReader.newest(cluster);
        return read(until, newest == null ? List.of() : additionsSince(newest.header()), progress);
    }

    /** The graph that a snapshot stands for. */
    public NamedGraph asOf(Header snapshot, Progress progress) {
        return read(snapshot.offsets(), additionsSince(snapshot), progress);
    }

    /** Those that the snapshot names, and whatever this config has beyond the snapshot's. */
    private List<Addition> additionsSince(Header snapshot) {
        Schema now = cluster.config().schema();
        Schema then = snapshot.schema();
        Addition latest = new Addition(
                snapshot.offsets(),
                beyond(then.typeNames(), now.typeNames()),
                beyond(then.relationNames(), now.relationNames()),
                beyond(then.classes(), now.classes()),
                beyond(
                        snapshot.setting("tables").children().keySet(),
                        cluster.config().tables().stream().map(TableSpec::name).toList()));
        return Stream.concat(snapshot.reading().additions().stream(), Stream.of(latest))
                .filter(addition -> !addition.isEmpty())
                .toList();
    }

    private NamedGraph read(Offsets until, List<Addition> known, Progress progress) {
        if (!cluster.ends(cluster.inputTopics()).covers(until)) {
            throw new Refusal("the input topics end before the offsets " + Tree.toJson(until.toMap())
                    + "; is the snapshot another service's?");
        }
        additions = known;
        guard.checkBetween(read, until);
        SortedMap<Offsets.Partition, Long> queued = new TreeMap<>(read.next());
        TopicScan.read(cluster, read, until, PATIENCE, records -> {
            if (!records.isEmpty()) {
                ConsumerRecord<byte[], byte[]> last = records.get(records.size() - 1);
                Offsets.Partition partition = new Offsets.Partition(last.topic(), last.partition());
                queue(partition)
                        .addAll(Parallel.mapRanges(
                                records.size(),
                                RECORDS_PER_TASK,
                                (from, to) -> parse(partition, records.subList(from, to))));
                queued.put(partition, last.offset() + 1);
                Set<Offsets.Partition> unfinished = new HashSet<>(until.next().keySet());
                unfinished.removeIf(other -> queued.getOrDefault(other, 0L) >= until.of(other));
                builder.apply(merger, new Cut(new Offsets(queued), unfinished, Long.MAX_VALUE));
                progress.report("Reading", new Offsets(queued).beyond(read), until.beyond(read));
            }
        });
        builder.apply(merger, new Cut(new Offsets(queued), Set.of(), Long.MAX_VALUE));
        // Again, as records may have been deleted just ahead of the reader.
        guard.checkBetween(read, until);
        read = until;
        return builder.build();
    }

    private byte[] parse(Offsets.Partition partition, List<ConsumerRecord<byte[], byte[]>> records) {
        RecordBatcher batcher = new RecordBatcher(cluster.config(), 1, additions);
        records.forEach(record -> batcher.add(
                partition, record.offset(), record.timestamp(), Slice.of(record.key()), Slice.of(record.value())));
        return batcher.take(records.get(records.size() - 1).offset() + 1).get(0);
    }

    private Deque<byte[]> queue(Offsets.Partition partition) {
        return batches.computeIfAbsent(partition, unused -> new ArrayDeque<>());
    }

    private static List<String> beyond(Collection<String> known, List<String> names) {
        Set<String> set = Set.copyOf(known);
        return names.stream().filter(name -> !set.contains(name)).toList();
    }
}
