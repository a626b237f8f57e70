package dev.dewpoint.input;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.state.HiddenEdges;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Tells the user of edges that lack a node, and so are not in the graph. */
public final class DanglingEdges {
    private DanglingEdges() {}

    public static void report(List<HiddenEdges> relations, Input input, Config config, Feedback feedback) {
        report(relations, config.schema(), input.isTable(!config.tables().isEmpty()), feedback.notes());
    }

    /** Where {@code mapped} from tables, a relation that is left with no edge at all is a fault of the mapping. */
    public static void report(List<HiddenEdges> relations, Schema schema, boolean mapped, Consumer<String> notes) {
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
                notes.accept(String.format(
                        Locale.ROOT,
                        "%,d of the %,d edges of %s found no node, and are left out",
                        dangling.hidden(),
                        dangling.all(),
                        name));
            }
        }
    }
}
