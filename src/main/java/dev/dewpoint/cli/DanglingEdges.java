package dev.dewpoint.cli;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.core.state.HiddenEdges;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Tells the user of edges that lack a node, and so are not in the graph. */
final class DanglingEdges {
    private DanglingEdges() {}

    /** Where {@code mapped} from tables, a relation that is left with no edge at all is a fault of the mapping. */
    static void report(List<HiddenEdges> relations, Schema schema, boolean mapped, PrintWriter err) {
        for (HiddenEdges dangling : relations) {
            Schema.NodeType from = schema.type(dangling.relation().from());
            Schema.NodeType to = schema.type(dangling.relation().to());
            String name = dangling.relation().name();
            boolean windowed = from.ttlMillis() > 0 || to.ttlMillis() > 0;
            if (mapped && !windowed && dangling.all() > 0 && dangling.hidden() == dangling.all()) {
                throw new Refusal(String.format(
                        Locale.ROOT,
                        "none of the %,d edges of %s found both its nodes; check that src has ids of %s and dst ids of %s, and that the tables of both are in the input",
                        dangling.all(),
                        name,
                        from.name(),
                        to.name()));
            }
            if (dangling.hidden() > 0) {
                err.printf(
                        Locale.ROOT,
                        "%,d of the %,d edges of %s found no node, and are left out%n",
                        dangling.hidden(),
                        dangling.all(),
                        name);
            }
        }
    }
}
