package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a sample is to hold.
 *
 * @param ids the seeds, unless they are drawn from {@code split}
 * @param skip for a pass over a split, how many nodes of the seed's order of it come before these; -1 for a draw
 * @param fanout per hop, how many edges of each relation a node gets; -1 for all
 */
public record SampleRequest(
        List<String> ids, @Nullable Split split, int count, int skip, boolean balanced, int[] fanout, long seed) {
    public static final int MAX_SEEDS = 1_000_000;
    public static final int MAX_HOPS = 16;
    private static final List<Integer> USUAL_FANOUT = List.of(12, 12);

    public static SampleRequest parse(byte[] json) {
        Tree root = Tree.parseJson(json, 0, json.length);
        if (!root.isMap()) {
            throw new Refusal("expected a JSON object, such as {\"split\": \"train\", \"count\": 256}");
        }
        root.allowing("ids", "split", "count", "skip", "balanced", "fanout", "seed");
        List<Tree> hops = root.get("fanout").or(USUAL_FANOUT).list();
        if (hops.size() > MAX_HOPS) {
            throw root.get("fanout").refusal("has " + hops.size() + " hops, and the limit is " + MAX_HOPS);
        }
        int[] fanout = hops.stream()
                .mapToInt(hop -> (int) hop.whole(-1, Integer.MAX_VALUE))
                .toArray();
        long seed = root.get("seed").or(ThreadLocalRandom.current().nextLong()).whole(Long.MIN_VALUE, Long.MAX_VALUE);
        if (root.get("ids").isAbsent() == root.get("split").isAbsent()) {
            throw new Refusal("name the seeds either by ids, or by a split and a count");
        }
        if (root.get("ids").isAbsent()) {
            boolean pass = !root.get("skip").isAbsent();
            boolean balanced = root.get("balanced").or(false).flag();
            if (pass && (balanced || root.get("seed").isAbsent())) {
                throw root.get("skip").refusal("needs a seed, which fixes the order, and cannot be balanced");
            }
            return new SampleRequest(
                    List.of(),
                    split(root.get("split")),
                    (int) root.get("count").whole(0, Integer.MAX_VALUE),
                    pass ? (int) root.get("skip").whole(0, Integer.MAX_VALUE) : -1,
                    balanced,
                    fanout,
                    seed);
        }
        root.allowing("ids", "fanout", "seed");
        List<Tree> ids = root.get("ids").list();
        checkSeeds(ids.size());
        return new SampleRequest(
                ids.stream().map(SampleRequest::id).distinct().toList(), null, 0, -1, false, fanout, seed);
    }

    static void checkSeeds(long count) {
        if (count > MAX_SEEDS) {
            throw new TooLarge("that is " + count + " seeds, and the limit is " + MAX_SEEDS);
        }
    }

    private static String id(Tree id) {
        if (id.value() instanceof Double || id.value() instanceof BigDecimal) {
            throw id.expected("a string or an integer");
        }
        return id.text();
    }

    private static Split split(Tree name) {
        List<String> known = Arrays.stream(Split.values()).map(Split::spelling).toList();
        if (!known.contains(name.text())) {
            throw name.placed(Refusal.unknown("split", name.text(), known));
        }
        return Split.values()[known.indexOf(name.text())];
    }
}
