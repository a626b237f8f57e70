package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.base.math.Seeds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;

/** Draws seeds from a split without repeats, knowing only how many nodes each shard has. */
final class SeedDraw {
    private SeedDraw() {}

    /** The nodes of one class, or all, that have not been drawn yet. */
    private record Urn(int ofClass, int[] byShard, Shuffle shuffle) {
        GraphReader.Rank draw() {
            long rank = shuffle.next();
            int shard = 0;
            while (rank >= byShard[shard]) {
                rank -= byShard[shard++];
            }
            return new GraphReader.Rank(shard, ofClass, (int) rank);
        }
    }

    static List<GraphReader.Labelled> from(GraphReader reader, Split split, SampleRequest request) {
        return request.skip() < 0 ? drawn(reader, split, request) : nextOfPass(reader, split, request);
    }

    private static List<GraphReader.Labelled> nextOfPass(GraphReader reader, Split split, SampleRequest request) {
        int[] from = firstOfEachShard(reader, split, request.seed(), request.skip());
        int[] to = firstOfEachShard(reader, split, request.seed(), (long) request.skip() + request.count());
        SampleRequest.checkSeeds(Apportion.sum(to) - Apportion.sum(from));
        List<GraphReader.Rank> ranks = new ArrayList<>();
        for (int shard = 0; shard < from.length; shard++) {
            for (int rank = from[shard]; rank < to[shard]; rank++) {
                ranks.add(new GraphReader.Rank(shard, SplitIndex.SHUFFLED, rank));
            }
        }
        return reader.pick(split, ranks, request.seed());
    }

    /** How many of the first {@code wanted} nodes, in the seed's order, each shard has. Found by halving the range of keys. */
    private static int[] firstOfEachShard(GraphReader reader, Split split, long seed, long wanted) {
        long low = -1;
        long high = wanted == 0 ? 0 : SplitIndex.KEY_END;
        int[] belowHigh = reader.countBefore(split, seed, high);
        while (Apportion.sum(belowHigh) > wanted && high - low > 1) {
            long middle = (low + high) / 2;
            int[] below = reader.countBefore(split, seed, middle);
            if (Apportion.sum(below) < wanted) {
                low = middle;
            } else {
                high = middle;
                belowHigh = below;
            }
        }
        return belowHigh;
    }

    private static List<GraphReader.Labelled> drawn(GraphReader reader, Split split, SampleRequest request) {
        SortedMap<Integer, int[]> counts = reader.count(split, request.balanced());
        List<Urn> urns = new ArrayList<>();
        counts.forEach((ofClass, byShard) -> urns.add(new Urn(
                ofClass, byShard, new Shuffle().start(Apportion.sum(byShard), Seeds.mix(request.seed(), ofClass)))));
        urns.removeIf(urn -> !urn.shuffle().hasNext());
        SampleRequest.checkSeeds(Math.min(
                request.count(),
                counts.values().stream().mapToLong(Apportion::sum).sum()));
        SplittableRandom random = new SplittableRandom(request.seed());
        Map<Long, GraphReader.Labelled> drawn = new LinkedHashMap<>();
        // Again only where a node with several classes has come twice.
        while (drawn.size() < request.count() && !urns.isEmpty()) {
            List<GraphReader.Rank> ranks = new ArrayList<>();
            while (drawn.size() + ranks.size() < request.count() && !urns.isEmpty()) {
                int chosen = random.nextInt(urns.size());
                ranks.add(urns.get(chosen).draw());
                if (!urns.get(chosen).shuffle().hasNext()) {
                    urns.remove(chosen);
                }
            }
            reader.pick(split, ranks, request.seed()).forEach(node -> drawn.putIfAbsent(node.home(), node));
        }
        return List.copyOf(drawn.values());
    }
}
