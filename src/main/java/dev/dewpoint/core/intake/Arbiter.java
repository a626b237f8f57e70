package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.store.Durable;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * Lets the later record of a key win although it was applied first. That happens where a producer, or the broker, is
 * slower on one partition than on another. Within one partition, or one table's ledger, the order stands as it is.
 *
 * <p>It remembers the keys of the last {@link #RECORDS_PER_ERA} records at least. They are only listed as they pass, and
 * are indexed once a record comes out of order.
 */
final class Arbiter extends Durable {
    static final int RECORDS_PER_ERA = 1 << 17;
    private static final int KEYS_PER_ENTRY = 64;

    // The fields of a key in a list.
    private static final int HASH = 0;
    private static final int STAMP = 1;
    private static final int RANK = 2;
    private static final int TABLE = 3;
    private static final int FIELDS = 4;

    /** Per stage, the present era and the one before, by the parity of their numbers. */
    private final Era[] eras = new Era[2 * (Ledgers.STAGES + 1)];

    private static final class Era {
        final long number;
        final LongArrayList keys = new LongArrayList();
        final Long2IntOpenHashMap index = new Long2IntOpenHashMap(0);
        int indexed;
        long latestStamp = Long.MIN_VALUE;
        long latestRank;

        Era(long number) {
            this.number = number;
            index.defaultReturnValue(-1);
        }

        void add(long hash, long stamp, long rank, long table) {
            keys.add(hash);
            keys.add(stamp);
            keys.add(rank);
            keys.add(table);
            if (isBefore(latestStamp, latestRank, stamp, rank)) {
                latestStamp = stamp;
                latestRank = rank;
            }
        }

        /** Where the key was listed last, or -1. */
        int find(long hash) {
            for (; indexed < keys.size(); indexed += FIELDS) {
                index.put(keys.getLong(indexed + HASH), indexed);
            }
            return index.get(hash);
        }
    }

    Arbiter() {
        Arrays.setAll(eras, place -> new Era(-1));
    }

    /** Whether to apply the change. Both shards of an edge give the same answer. */
    boolean admits(int stage, Step.Change change) {
        long hash = change.rank() == Run.OF_FILE.rank() ? 0 : hashOf(stage, change);
        if (hash == 0) {
            return true;
        }
        long number = change.order() / 2 / RECORDS_PER_ERA;
        int place = enter(stage, number);
        Era now = eras[place];
        Era before = eras[enter(stage, number - 1)];
        long stamp = change.stamp();
        long rank = change.rank();
        if (isBefore(stamp, rank, now.latestStamp, now.latestRank)
                || isBefore(stamp, rank, before.latestStamp, before.latestRank)) {
            Era era = now.find(hash) >= 0 ? now : before;
            int at = era.find(hash);
            long[] keys = era.keys.elements();
            if (at >= 0 && isBefore(stamp, rank, keys[at + STAMP], keys[at + RANK])) {
                if (rank != keys[at + RANK] && (change.table() == Step.DIRECT || change.table() != keys[at + TABLE])) {
                    return false;
                }
                // It follows a record of its own line, so it counts as being no earlier than that.
                stamp = keys[at + STAMP];
            }
        }
        changed(now.keys.size() / FIELDS / KEYS_PER_ENTRY * eras.length + place);
        now.add(hash, stamp, rank, change.table());
        return true;
    }

    /** Returns the era's place, and forgets any other that had it. */
    private int enter(int stage, long number) {
        int place = 2 * stage + (int) (number & 1);
        if (eras[place].number != number) {
            if (!eras[place].keys.isEmpty()) {
                changedAll();
            }
            eras[place] = new Era(number);
        }
        return place;
    }

    private static boolean isBefore(long stamp, long rank, long otherStamp, long otherRank) {
        return stamp < otherStamp || (stamp == otherStamp && rank < otherRank);
    }

    /** 0 for a change that has no key of a record. */
    private static long hashOf(int stage, Step.Change change) {
        Event event = change.event().untimed();
        if (event instanceof Event.Edge edge) {
            return mix(mix(mix(3L * edge.relation() + 1, edge.src()), edge.dst()), edge.id());
        }
        if (stage == Ledgers.STAGES) {
            return event instanceof Event.Node node
                    ? mix(3L * node.type() + 2, node.id())
                    : mix(3, ((Event.Label) event).id());
        }
        String key = change.table() == Step.DIRECT ? Ledgers.keyOf(event) : null;
        return key == null ? 0 : mix(mix(0, Ledgers.tableOf(event)), key);
    }

    private static long mix(long seed, String text) {
        long hash = HashCommon.mix(seed + 1);
        for (int at = 0; at < text.length(); at++) {
            hash = Long.rotateLeft((hash ^ text.charAt(at)) * 0x9E3779B97F4A7C15L, 29);
        }
        return hash;
    }

    @Override
    protected int keyCount() {
        int longest = Arrays.stream(eras).mapToInt(era -> era.keys.size()).max().orElseThrow();
        return (longest / FIELDS / KEYS_PER_ENTRY + 1) * eras.length;
    }

    @Override
    protected long liveBytes() {
        return 3 * Arrays.stream(eras).mapToLong(era -> era.keys.size()).sum();
    }

    @Override
    protected void writeEntry(int key, ByteWriter out) {
        Era era = eras[key % eras.length];
        int from = key / eras.length * KEYS_PER_ENTRY * FIELDS;
        int count = Math.max(0, Math.min(KEYS_PER_ENTRY * FIELDS, era.keys.size() - from));
        out.signed(era.number).unsigned(count);
        long[] keys = era.keys.elements();
        for (int at = 0; at < count; at++) {
            out.signed(keys[from + at] - (at < FIELDS ? 0 : keys[from + at - FIELDS]));
        }
    }

    @Override
    protected void readEntry(int key, ByteReader in) {
        long number = in.signed();
        Era era = eras[key % eras.length].number == number ? eras[key % eras.length] : new Era(number);
        eras[key % eras.length] = era;
        int from = key / eras.length * KEYS_PER_ENTRY * FIELDS;
        int count = in.index();
        era.keys.size(count == 0 ? era.keys.size() : Math.max(era.keys.size(), from + count));
        long[] keys = era.keys.elements();
        for (int at = 0; at < count; at++) {
            keys[from + at] = in.signed() + (at < FIELDS ? 0 : keys[from + at - FIELDS]);
        }
    }

    @Override
    protected void finishReading() {
        for (int place = 0; place < eras.length; place++) {
            Era read = eras[place];
            eras[place] = new Era(read.number);
            long[] keys = read.keys.elements();
            for (int at = 0; at < read.keys.size(); at += FIELDS) {
                eras[place].add(keys[at + HASH], keys[at + STAMP], keys[at + RANK], keys[at + TABLE]);
            }
        }
    }
}
