package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.IdList;
import dev.dewpoint.base.io.ByteReader;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;

/** All the nodes of one type, from every shard, in the order of an export's rows. */
final class Roster {
    private final IdList ids;
    private final long[] homes;

    /** By shard and slot. */
    private final int[][] rows;

    Roster(GraphReader reader, int type) {
        IdList foundIds = new IdList();
        LongArrayList foundHomes = new LongArrayList();
        int[] nextSlots = new int[reader.shardCount()];
        for (int known = -1; known < foundHomes.size(); ) {
            known = foundHomes.size();
            List<ByteReader> pages = reader.read(
                    Question.NODES, (question, shard) -> question.unsigned(type).unsigned(nextSlots[shard]));
            for (int shard = 0; shard < pages.size(); shard++) {
                for (int slot : pages.get(shard).ints()) {
                    foundIds.add(pages.get(shard).text());
                    foundHomes.add((long) shard << 32 | slot);
                    nextSlots[shard] = slot + 1;
                }
            }
        }
        int[] order = foundIds.rowOrder();
        ids = foundIds.inOrder(order);
        homes = Arrays.stream(order).mapToLong(foundHomes::getLong).toArray();
        rows = Arrays.stream(nextSlots).mapToObj(int[]::new).toArray(int[][]::new);
        for (int row = 0; row < homes.length; row++) {
            rows[shardOf(row)][(int) homes[row]] = row;
        }
    }

    int size() {
        return homes.length;
    }

    List<String> ids() {
        return ids;
    }

    /** Of the rows from {@code first} on, up to {@code count} of them. */
    long[] homes(int first, int count) {
        return Arrays.copyOfRange(homes, first, Math.min(homes.length, first + count));
    }

    int shardOf(int row) {
        return (int) (homes[row] >> 32);
    }

    /** For pairs of shard and slot. In a tight loop of its own, so that the cache misses overlap. */
    int[] rowsOf(int[] pairs) {
        int[] found = new int[pairs.length / 2];
        for (int at = 0; at < found.length; at++) {
            found[at] = rows[pairs[2 * at]][pairs[2 * at + 1]];
        }
        return found;
    }
}
