package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.state.Adjacency;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.Supplier;

/** Chooses the edges that a destination row keeps: the heaviest, until they cover most of its count. One thread. */
public final class StrongestEdges implements EdgeRule {
    private static final double COVERED_SHARE = 0.7;
    private static final int MOST = 34;
    private static final int FEWEST = 10;

    private final int limit;

    /** The best so far, strongest first: the count in the upper half, and in the lower a tie-break that names the source. */
    private final long[] best;

    private final IntArrayList sources = new IntArrayList();

    public record Maker(double ratio) implements EdgeRule.Maker {
        @Override
        public Supplier<EdgeRule> make(Peers peers, Rows rows, Schema.Direction direction, Adjacency counts) {
            return () -> new StrongestEdges(ratio);
        }

        @Override
        public boolean isGlobal() {
            return false;
        }
    }

    /** At a higher ratio a row has fewer members and needs fewer edges: 27 at 2%, and half as many at 16%. */
    StrongestEdges(double ratio) {
        limit = (int) Math.max(FEWEST, Math.min(MOST, Math.round(27 * StrictMath.cbrt(0.02 / ratio))));
        best = new long[limit];
    }

    @Override
    public int[] choose(Adjacency counts, int row) {
        int[] pool = counts.read(row, sources).elements();
        // Ties are common. Breaking them by a hash favours no row, and gives the same answer next time.
        int salt = HashCommon.mix(row + 1);
        int size = 0;
        long threshold = 0;
        int step = 0;
        for (int at = 0, end = sources.size(); at + step < end; ) {
            int source = pool[at];
            // A run that ends within "step" is lighter than all of the best.
            if (pool[at + step] != source) {
                at++;
                continue;
            }
            int first = at;
            at += step + 1;
            while (at < end && pool[at] == source) {
                at++;
            }
            long strength = strength(source, at - first, salt);
            if (strength > threshold) {
                size = insert(strength, size);
                threshold = size == limit ? best[limit - 1] : 0;
                step = Math.max(0, (int) (threshold >> 32) - 1);
            }
        }

        int kept = 0;
        for (long covered = 0; kept < size && covered < COVERED_SHARE * counts.size(row); kept++) {
            covered += best[kept] >> 32;
            best[kept] = (long) (HashCommon.invMix((int) best[kept]) ^ salt) << 32 | best[kept] >> 32;
        }
        Arrays.sort(best, 0, kept);
        int[] pairs = new int[2 * kept];
        for (int at = 0; at < kept; at++) {
            pairs[2 * at] = (int) (best[at] >> 32);
            pairs[2 * at + 1] = (int) best[at];
        }
        return pairs;
    }

    /** All that was neither kept nor changed is weaker than the weakest kept, so it is read only if the others fall short. */
    @Override
    public int[] revise(Adjacency counts, int row, int[] kept, int[] changed) {
        int salt = HashCommon.mix(row + 1);
        long floor = kept.length == 0 ? Long.MAX_VALUE : strengthAt(kept, weakest(kept, kept.length, salt), salt);
        int[] pairs = new int[kept.length + 2 * changed.length];
        int end = 0;
        long covered = 0;
        for (int old = 0, next = 0; old < kept.length || next < changed.length; ) {
            boolean isChanged = next < changed.length && (old == kept.length || changed[next] <= kept[old]);
            pairs[end] = isChanged ? changed[next++] : kept[old];
            pairs[end + 1] = isChanged ? counts.count(row, pairs[end]) : kept[old + 1];
            old += old < kept.length && kept[old] == pairs[end] ? 2 : 0;
            if (!isChanged || strengthAt(pairs, end, salt) >= floor) {
                covered += pairs[end + 1];
                end += 2;
            }
        }
        double enough = COVERED_SHARE * counts.size(row);
        if ((end < 2 * limit && covered < enough) || end > 4 * limit) {
            return choose(counts, row);
        }
        while (end > 2 * limit || (end > 0 && covered >= enough)) {
            int weakest = weakest(pairs, end, salt);
            if (end <= 2 * limit && covered - pairs[weakest + 1] < enough) {
                break;
            }
            covered -= pairs[weakest + 1];
            end -= 2;
            System.arraycopy(pairs, weakest + 2, pairs, weakest, end - weakest);
        }
        return Arrays.copyOf(pairs, end);
    }

    private static int weakest(int[] pairs, int end, int salt) {
        int weakest = 0;
        long least = Long.MAX_VALUE;
        for (int at = 0; at < end; at += 2) {
            long strength = strengthAt(pairs, at, salt);
            weakest = strength < least ? at : weakest;
            least = Math.min(least, strength);
        }
        return weakest;
    }

    private static long strengthAt(int[] pairs, int at, int salt) {
        return strength(pairs[at], pairs[at + 1], salt);
    }

    private static long strength(int source, int count, int salt) {
        return (long) count << 32 | Integer.toUnsignedLong(HashCommon.mix(source ^ salt));
    }

    private int insert(long strength, int size) {
        int at = Math.min(size, limit - 1);
        for (; at > 0 && best[at - 1] < strength; at--) {
            best[at] = best[at - 1];
        }
        best[at] = strength;
        return Math.min(size + 1, limit);
    }
}
