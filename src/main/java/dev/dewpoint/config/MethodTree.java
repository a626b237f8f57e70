package dev.dewpoint.config;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Method.HgcRc.BudgetRule;
import java.util.List;

/** Reads a {@link Method} from the {@code condense} key of a config. */
final class MethodTree {
    private static final List<String> PAPER_KEYS = List.of("hops", "clustering", "alpha", "delta", "budget", "encoder");
    private static final int MAX_HOPS = 4;

    private MethodTree() {}

    static Method read(Tree condense) {
        if (choice(condense.get("method"), "method", Method.Dewpoint.NAME, Method.HgcRc.NAME)) {
            for (String key : PAPER_KEYS) {
                if (!condense.get(key).isAbsent()) {
                    throw condense.get(key).refusal("applies only with method: " + Method.HgcRc.NAME);
                }
            }
            return new Method.Dewpoint();
        }
        Method.HgcRc paper = Method.HgcRc.PAPER;
        int hops = (int) condense.get("hops").or(paper.hops()).whole(0, MAX_HOPS);
        Encoding encoder =
                new Encoding(condense.get("encoder").or(Encoding.NONE.setting()).text(), null);
        if (!encoder.equals(Encoding.NONE) && hops != Metapaths.HOPS) {
            throw condense.get("encoder")
                    .refusal("reads " + Metapaths.HOPS + " hops, so hops must be " + Metapaths.HOPS);
        }
        return new Method.HgcRc(
                hops,
                choice(condense.get("clustering"), "clustering", "spectral", "kmeans"),
                condense.get("alpha").or(paper.alpha()).number("a number above 0", alpha -> alpha > 0),
                condense.get("delta")
                        .or(paper.delta())
                        .number("a number from 0 to below 1", delta -> delta >= 0 && delta < 1),
                budget(condense.get("budget")),
                true,
                encoder);
    }

    private static BudgetRule budget(Tree value) {
        List<BudgetRule> rules = List.of(BudgetRule.values());
        return rules.get(position(
                value, "budget", rules.stream().map(BudgetRule::spelling).toList()));
    }

    /** Whether the value is the first. */
    private static boolean choice(Tree value, String what, String first, String second) {
        return position(value, what, List.of(first, second)) == 0;
    }

    /** The first of {@code names} is the default. */
    private static int position(Tree value, String what, List<String> names) {
        String text = value.or(names.get(0)).text();
        if (!names.contains(text)) {
            throw value.placed(Refusal.unknown(what, text, names));
        }
        return names.indexOf(text);
    }
}
