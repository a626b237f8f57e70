package dev.dewpoint.input;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.IdList;
import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Sorting;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.HiddenEdges;
import dev.dewpoint.core.state.NodeLabels;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Room;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.snapshot.Figure;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins events into a whole graph by the service's own logic. */
public final class GraphBuilder {
    /** After this much input, the room of whatever has gone is used again. */
    private static final long SETTLE_BYTES = 64 << 20;

    private static final long RECORD_BYTES = 32;

    private final Schema schema;
    private final GraphStore graph;
    private final Intake intake;
    private long unsettledBytes;

    public GraphBuilder(Config config) {
        schema = config.schema();
        graph = new GraphStore(schema, Peers.ALONE, new Space(Room.temporary()));
        intake = new Intake(graph, config, rejection -> {});
    }

    /** Takes one batch of a file's events. */
    public void apply(byte[] batch) {
        intake.apply(batch);
        applied(batch.length);
    }

    /** Takes records of topics. */
    public void apply(Merger merger, Cut cut) {
        applied(RECORD_BYTES * merger.apply(cut, intake));
    }

    /** The records that were rejected. */
    public long rejected() {
        return intake.counts().sum(Figure.REJECTIONS);
    }

    public Map<String, Long> watermarks() {
        return intake.watermarks();
    }

    /** As of the last {@link #build}. */
    public List<HiddenEdges> hiddenEdges() {
        return HiddenEdges.of(graph);
    }

    /** The graph so far. Its features are read in place, so it is good until more events come. */
    public NamedGraph build() {
        settle();
        List<List<String>> ids = new ArrayList<>();
        List<int[]> slotsByRow = new ArrayList<>();
        List<int[]> numbers = new ArrayList<>();
        List<FeatureRows> features = new ArrayList<>();
        for (int type = 0; type < graph.typeCount(); type++) {
            Nodes nodes = graph.nodes(type);
            int[] present = Bits.toArray(nodes.present());
            IdList found = new IdList();
            Arrays.stream(present).forEach(slot -> found.add(nodes.id(slot)));
            int[] order = found.rowOrder();
            int[] slots = Arrays.stream(order).map(at -> present[at]).toArray();
            int[] rows = new int[nodes.size()];
            Arrays.fill(rows, -1);
            IntStream.range(0, slots.length).forEach(row -> rows[slots[row]] = row);
            ids.add(found.inOrder(order));
            slotsByRow.add(slots);
            numbers.add(rows);
            features.add(new FeatureRows(slots.length, row -> nodes.features(slots[row])));
        }
        List<WholeGraph.Edges> edges = schema.directions().stream()
                .filter(direction -> !direction.reversed())
                .map(direction ->
                        edges(graph.sources(direction), numbers.get(direction.from()), numbers.get(direction.to())))
                .toList();
        int[] targets = slotsByRow.get(schema.target());
        int[][] classes = new int[targets.length][0];
        @Nullable Split[] splits = new Split[targets.length];
        for (int row = 0; row < splits.length; row++) {
            Event.Label label = NodeLabels.of(graph, targets[row]);
            if (label != null) {
                classes[row] = label.classes();
                splits[row] = label.split();
            }
        }
        return NamedGraph.of(new WholeGraph(schema, features, edges, classes, splits), ids);
    }

    private void applied(long bytes) {
        unsettledBytes += bytes;
        if (unsettledBytes > SETTLE_BYTES) {
            settle();
        }
    }

    private void settle() {
        intake.finish();
        intake.releaseUnused((type, slot) -> {});
        unsettledBytes = 0;
    }

    /** By destination and then source. */
    private static WholeGraph.Edges edges(Adjacency lists, int[] srcRows, int[] dstRows) {
        LongArrayList pairs = new LongArrayList((int) lists.entries());
        IntArrayList sources = new IntArrayList();
        for (int dst = 0; dst < dstRows.length; dst++) {
            lists.read(dst, sources);
            for (int at = 0; at < sources.size() && dstRows[dst] >= 0; at++) {
                if (srcRows[sources.getInt(at)] >= 0) {
                    pairs.add((long) dstRows[dst] << 32 | srcRows[sources.getInt(at)]);
                }
            }
        }
        Sorting.sort(pairs.elements(), pairs.size());
        return new WholeGraph.Edges(
                pairs.longStream().mapToInt(pair -> (int) pair).toArray(),
                pairs.longStream().mapToInt(pair -> (int) (pair >> 32)).toArray());
    }
}
