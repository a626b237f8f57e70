package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Sorts the records of one input partition into a compact {@link Batch} per shard. An edge goes to the owners of both its
 * ends. Every shard gets the same runs, and the time of every windowed event.
 */
public final class EventBatch {
    /** A time further ahead of its record than this is wrong, however many events have it. */
    private static final long MAX_LEAD_MILLIS = TimeUnit.DAYS.toMillis(1);

    private final Schema schema;
    private final boolean windowed;
    private final ByteWriter[] runs;
    private final ByteWriter[] entries;

    /** Per shard, the offset of its last entry in the open run. */
    private final long[] entryOffsets;

    private long nowMillis = System.currentTimeMillis();
    private long runOffset = -1;
    private long runStamp;
    private long closedOffset;
    private long closedStamp;
    private long offset = -1;
    private long tickMillis;

    public EventBatch(Schema schema, int shardCount) {
        this.schema = schema;
        windowed = schema.shortestTtlMillis() > 0;
        runs = Stream.generate(ByteWriter::new).limit(shardCount).toArray(ByteWriter[]::new);
        entries = Stream.generate(ByteWriter::new).limit(shardCount).toArray(ByteWriter[]::new);
        entryOffsets = new long[shardCount];
    }

    /** Begins a record of a topic. Its {@code stamp} is its Kafka timestamp, and {@code kind} one of {@link Batch#KINDS}. */
    public void begin(long recordOffset, long stamp, String kind, boolean rejected) {
        moveTo(recordOffset, stamp);
        entry(0, Batch.TALLY).unsigned(2L * Batch.KINDS.indexOf(kind) + (rejected ? 1 : 0));
    }

    /** Adds an event of the record that was begun last, or else of a file. */
    public void add(Event event) {
        if (runOffset < 0) {
            moveTo(0, nowMillis);
        }
        if (windowed) {
            tick(event);
        }
        Event sent = windowed ? event : event.untimed();
        Routes.forEach(event, entries.length, shard -> EventCodec.write(sent, entry(shard, Batch.EVENT)));
    }

    /** Returns each shard's batch of a file's events, and starts the next. */
    public List<byte[]> take() {
        return take(offset + 1, Vocabulary.UNKNOWN);
    }

    /** The same for records, which were read under {@code vocabulary}. */
    public List<byte[]> take(long nextOffset, Vocabulary vocabulary) {
        closeRun();
        List<byte[]> batches = Arrays.stream(runs)
                .map(run -> vocabulary
                        .write(new ByteWriter().unsigned(Batch.FORMAT_2).unsigned(nextOffset))
                        .bytes(run.take())
                        .take())
                .toList();
        closedOffset = 0;
        closedStamp = 0;
        tickMillis = 0;
        offset = -1;
        return batches;
    }

    private void moveTo(long recordOffset, long stamp) {
        if (runOffset < 0 || stamp != runStamp) {
            closeRun();
            runOffset = recordOffset;
            runStamp = stamp;
            nowMillis = System.currentTimeMillis();
            Arrays.fill(entryOffsets, recordOffset);
        }
        offset = recordOffset;
    }

    private void closeRun() {
        if (runOffset >= 0) {
            for (int shard = 0; shard < runs.length; shard++) {
                runs[shard]
                        .unsigned(runOffset - closedOffset)
                        .unsigned(offset - runOffset)
                        .signed(runStamp - closedStamp)
                        .bytes(entries[shard].take());
            }
            closedOffset = offset;
            closedStamp = runStamp;
            runOffset = -1;
        }
    }

    private ByteWriter entry(int shard, int type) {
        long gap = offset - entryOffsets[shard];
        entryOffsets[shard] = offset;
        return entries[shard].unsigned(gap << Batch.TYPE_BITS | type);
    }

    private boolean hasWindow(Event event) {
        return event instanceof Event.Node node
                ? schema.type(node.type()).ttlMillis() > 0
                : event instanceof Event.Edge edge
                        && schema.relations().get(edge.relation()).ttlMillis() > 0;
    }

    /** An event cannot be later than the record that tells of it. That, unlike the clock, is the same in every replay. */
    private void tick(Event event) {
        boolean ofTuple = Ledgers.stageOf(event) < Ledgers.STAGES;
        Long millis =
                ofTuple ? Ledgers.timeOf(event) : event instanceof Event.Timed timed ? (Long) timed.millis() : null;
        long writtenMillis = runStamp > 0 ? Math.min(runStamp, nowMillis) : nowMillis;
        if (millis == null || !(ofTuple || hasWindow(event.untimed())) || millis > writtenMillis + MAX_LEAD_MILLIS) {
            return;
        }
        long step = Math.min(millis, writtenMillis) - tickMillis;
        tickMillis += step;
        for (int shard = 0; shard < entries.length; shard++) {
            if (ofTuple) {
                entry(shard, Batch.TABLE_TICK).signed(step).text(Ledgers.tableOf(event));
            } else {
                entry(shard, Batch.TICK).signed(step).unsigned(Clocks.sourceOf(event.untimed()));
            }
        }
    }
}
