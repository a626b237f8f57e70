package dev.dewpoint.learn.evaluation;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.core.summary.MomentSummer;
import dev.dewpoint.core.summary.Moments;
import dev.dewpoint.snapshot.Members;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The exact metapath means of each training row's members, taken on the whole graph, and their spread. A model that
 * reads only metapath features can train on these instead of the snapshot's edges.
 */
public final class MetapathStatistics {
    static final String MEAN = "metapath_mean/";
    static final String DEVIATION = "metapath_std/";

    private MetapathStatistics() {}

    /** Adds two tensors for each metapath, with a row for each training row of the snapshot, in their order. */
    public static void addTo(TensorWriter tensors, WholeGraph graph, Snapshot snapshot, Members members) {
        int target = graph.schema().target();
        Map<Integer, IntArrayList> nodesByRow = new TreeMap<>();
        snapshot.rows(target).stream().filter(Row::trains).forEach(row -> nodesByRow.put(row.id(), new IntArrayList()));
        members.forEach((type, id, row) -> {
            if (type == target && nodesByRow.containsKey(row)) {
                requireNonNull(nodesByRow.get(row)).add(Integer.parseInt(id));
            }
        });
        List<IntArrayList> rows = List.copyOf(nodesByRow.values());
        int[] nodes = rows.stream().flatMapToInt(IntArrayList::intStream).toArray();
        for (Metapaths.Channel channel : nodes.length == 0
                ? List.<Metapaths.Channel>of()
                : MeanGraph.of(graph).channels(nodes)) {
            int width = channel.rows()[0].length;
            MomentSummer summer = new MomentSummer(width);
            List<Moments> moments = new ArrayList<>();
            int next = 0;
            for (IntArrayList row : rows) {
                int first = next;
                moments.add(summer.ofRows(row.size(), at -> channel.rows()[first + at]));
                next += row.size();
            }
            tensors.addRows(MEAN + channel.path(), moments, row -> Packed.unpack(row.packedMeans(width), width), width);
            tensors.addRows(
                    DEVIATION + channel.path(),
                    moments,
                    row -> Packed.unpack(row.packedDeviations(width), width),
                    width);
        }
    }
}
