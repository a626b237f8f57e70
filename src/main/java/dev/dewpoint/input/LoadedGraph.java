package dev.dewpoint.input;

import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.snapshot.Reading;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A whole graph in memory, with the config that it was read under and how far the reading went.
 *
 * @param named made on demand, as ids are dear and only an export needs them
 */
public record LoadedGraph(Config config, WholeGraph graph, Supplier<NamedGraph> named, Reading reading) {
    public LoadedGraph(Config config, NamedGraph named, Reading reading) {
        this(config, named.graph(), () -> named, reading);
    }

    public static LoadedGraph read(Input input, ConfigSource source, Feedback feedback) throws IOException {
        if (input.carriesSchema()) {
            WholeGraph graph =
                    input.readGraph(carried -> source.resolve(carried).schema(), feedback.progress());
            return new LoadedGraph(
                    source.resolve(graph.schema()),
                    graph,
                    () -> NamedGraph.of(graph),
                    new Reading(Offsets.NONE, 0, Map.of(), List.of()));
        }
        Config config = source.resolve();
        GraphBuilder builder = new GraphBuilder(config);
        long skipped = input.readBatches(config, builder::apply, feedback);
        NamedGraph graph = builder.build();
        DanglingEdges.report(builder.hiddenEdges(), input, config, feedback);
        return new LoadedGraph(config, graph, new Reading(Offsets.NONE, skipped, builder.watermarks(), List.of()));
    }

    /** With the graph's own schema, in which identity codes may have become features. */
    public Config configOfGraph() {
        return config.withSchema(graph.schema());
    }
}
