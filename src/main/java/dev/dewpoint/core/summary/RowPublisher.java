package dev.dewpoint.core.summary;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.cluster.Rows;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.Row;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Describes the rows that changed: their size, the mean and deviation of their features, and their class shares. */
final class RowPublisher {

    private static final int ROWS_PER_TASK = 64;

    private final Graph graph;
    private final Rows grouping;
    private final Peers peers;
    private final int classCount;

    /** Per class, its column in a snapshot. */
    private final int[] columns;

    private final List<MemberSums> sums;
    /** Nothing is kept for a second snapshot until one is asked for. */
    private boolean repeated;

    private record Shares(Share features, Share labels) {}

    RowPublisher(Graph graph, Rows grouping, int[] columns) {
        this.columns = columns;
        this.graph = graph;
        this.grouping = grouping;
        peers = graph.peers();
        sums = graph.perType(type -> new MemberSums(graph.nodes(type), graph.space()));
        classCount = graph.schema().classes().size();
    }

    /** Of the changed rows, those that this shard summarises. All shards must call it. */
    List<Part.Rows> describe(Unpublished changes) {
        List<int[]> changed = changes.rows().stream().map(SlotSet::toArray).toList();
        List<Int2ObjectOpenHashMap<List<Shares>>> shares = exchangeShares(changed, changes.updated());
        repeated = true;
        List<Part.Rows> parts = new ArrayList<>();
        for (int type = 0; type < graph.typeCount(); type++) {
            int[] owned = Arrays.stream(changed.get(type))
                    .filter(row -> peers.ownerOfRow(row) == peers.self())
                    .toArray();
            parts.addAll(describe(type, owned, shares.get(type)));
        }
        return parts;
    }

    /** Per type and row of this shard. The mail is as large as what it brings, and is let go on return. */
    private List<Int2ObjectOpenHashMap<List<Shares>>> exchangeShares(List<int[]> changed, List<SlotSet> updated) {
        List<Mail> sent = new ArrayList<>();
        for (int type = 0; type < graph.typeCount(); type++) {
            sent.addAll(sendShares(type, changed.get(type), updated.get(type)));
        }
        List<Int2ObjectOpenHashMap<List<Shares>>> shares = graph.perType(type -> new Int2ObjectOpenHashMap<>());
        Mail.join(peers, sent)
                .deliver(
                        Phase.MOMENTS,
                        (sender, in) -> shares.get(in.index())
                                .computeIfAbsent(in.index(), row -> new ArrayList<>())
                                .add(new Shares(Share.read(in), Share.read(in))));
        return shares;
    }

    private List<Mail> sendShares(int type, int[] rows, SlotSet updated) {
        Nodes nodes = graph.nodes(type);
        Queue<Runnable> finishes = new ConcurrentLinkedQueue<>();
        List<Mail> sent = Parallel.mapRanges(rows.length, Math.min(ROWS_PER_TASK, rows.length / 8 + 1), (from, to) -> {
            Mail mail = new Mail(peers);
            MemberSums.Pass features = sums.get(type).new Pass(updated, repeated);
            finishes.add(() -> features.finish(rows, from, to));
            MomentSummer labels = new MomentSummer(classCount);
            for (int at = from; at < to; at++) {
                IntArrayList members = grouping.members(type, rows[at]);
                if (!members.isEmpty()) {
                    ByteWriter out =
                            mail.to(peers.ownerOfRow(rows[at])).unsigned(type).unsigned(rows[at]);
                    features.write(rows[at], members, out);
                    int labelled = nodes.trains(members.getInt(0)) ? members.size() : 0;
                    Share.write(
                            labelled,
                            sink -> members.subList(0, labelled)
                                    .forEach(slot -> sink.accept(oneHot(requireNonNull(nodes.label(slot))))),
                            labels,
                            out);
                }
            }
            return mail;
        });
        finishes.forEach(Runnable::run);
        return sent;
    }

    private float[] oneHot(int[] classes) {
        int[] sorted = new int[classes.length];
        Arrays.setAll(sorted, at -> columns[classes[at]]);
        Arrays.sort(sorted);
        return Packed.ones(sorted, classCount);
    }

    private List<Part.Rows> describe(int type, int[] rows, Int2ObjectOpenHashMap<List<Shares>> shares) {
        int width = graph.schema().type(type).width();
        List<List<Row>> ranges = Parallel.mapRanges(rows.length, Part.Rows.PER_PART, (from, to) -> {
            MomentSummer featureSummer = new MomentSummer(width);
            MomentSummer labelSummer = new MomentSummer(classCount);
            List<Row> described = new ArrayList<>();
            for (int at = from; at < to; at++) {
                List<Shares> parts = shares.getOrDefault(rows[at], List.of());
                Moments features = featureSummer.merge(parts.stream()
                        .map(part -> part.features().moments(featureSummer))
                        .toList());
                Moments labels = labelSummer.merge(parts.stream()
                        .map(part -> part.labels().moments(labelSummer))
                        .toList());
                described.add(new Row(
                        rows[at],
                        features.count(),
                        labels.count() > 0,
                        features.packedMeans(width),
                        features.packedDeviations(width),
                        labels.packedMeans(classCount)));
            }
            return described;
        });
        return Part.Rows.split(type, ranges.stream().flatMap(List::stream).toList());
    }
}
