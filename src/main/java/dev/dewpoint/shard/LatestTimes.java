package dev.dewpoint.shard;

import dev.dewpoint.graph.Event;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** The latest event times so far, and how many there have been. The order in which they came makes no difference. */
final class LatestTimes {
    static final int KEPT = 1000;

    /** A time further ahead of the clock than this is wrong, however many events have it. */
    private static final long CLOCK_SLACK_MILLIS = TimeUnit.DAYS.toMillis(1);

    private final LongHeapPriorityQueue latest = new LongHeapPriorityQueue();
    private long count;

    void add(Event event) {
        if (event instanceof Event.TableRow row) {
            row.events().forEach(this::add);
        } else if (event instanceof Event.Timed timed
                && timed.millis() <= System.currentTimeMillis() + CLOCK_SLACK_MILLIS) {
            count++;
            offer(timed.millis());
        }
    }

    /** Adds what {@link #write} wrote. */
    void add(ByteReader in) {
        count += in.unsigned();
        long time = 0;
        for (int left = in.index(); left > 0; left--) {
            time += in.signed();
            offer(time);
        }
    }

    long count() {
        return count;
    }

    long[] ascending() {
        long[] times = new long[latest.size()];
        Arrays.setAll(times, at -> latest.dequeueLong());
        Arrays.stream(times).forEach(latest::enqueue);
        return times;
    }

    ByteWriter write(ByteWriter out) {
        long[] times = ascending();
        out.unsigned(count).unsigned(times.length);
        for (int at = 0; at < times.length; at++) {
            out.signed(times[at] - (at == 0 ? 0 : times[at - 1]));
        }
        return out;
    }

    private void offer(long time) {
        if (latest.size() < KEPT || time > latest.firstLong()) {
            latest.enqueue(time);
        }
        if (latest.size() > KEPT) {
            latest.dequeueLong();
        }
    }
}
