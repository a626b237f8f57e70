package dev.dewpoint.bench;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Apportion;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.kafka.EventSender;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Random changes to any graph: nine in ten insert or delete an edge, and the rest change a node or a label. */
final class Churn {
    private final WholeGraph graph;
    private final EventWriter writer;
    private final SplittableRandom random = new SplittableRandom(1);

    Churn(WholeGraph graph) {
        this.graph = graph;
        writer = new EventWriter(graph.schema());
    }

    List<EventSender.Keyed> next(int count) {
        return Stream.generate(this::event)
                .limit(count)
                .map(event -> new EventSender.Keyed(writer.key(event), writer.value(event)))
                .toList();
    }

    private Event event() {
        double pick = random.nextDouble();
        if (pick < 0.9) {
            int relation = weighted(
                    graph.edges().stream().mapToInt(edges -> edges.src().length).toArray());
            WholeGraph.Edges edges = graph.edges().get(relation);
            int edge = random.nextInt(edges.src().length);
            int other = pick < 0.45 ? edge : random.nextInt(edges.src().length);
            return new Event.Edge(
                    relation,
                    Integer.toString(edges.src()[edge]),
                    Integer.toString(edges.dst()[other]),
                    "",
                    edge == other);
        }
        if (pick < 0.97) {
            int type = weighted(
                    graph.features().stream().mapToInt(FeatureRows::count).toArray());
            FeatureRows rows = graph.features().get(type);
            return new Event.Node(
                    type,
                    Integer.toString(random.nextInt(rows.count())),
                    rows.get(random.nextInt(rows.count())),
                    false);
        }
        int[] classes = {random.nextInt(graph.schema().classes().size())};
        return new Event.Label(Integer.toString(random.nextInt(graph.classes().length)), classes, Split.TRAIN, false);
    }

    private int weighted(int[] weights) {
        int index = 0;
        for (long pick = random.nextLong(Apportion.sum(weights)); pick >= weights[index]; index++) {
            pick -= weights[index];
        }
        return index;
    }
}
