package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.core.state.Adjacency;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Nodes;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Answers {@link Question}s about one shard's part of one {@link Edition}. Safe for several threads. */
public final class GraphView {
    /** So many nodes' features or neighbours are fetched into the cache together. */
    private static final int AT_ONCE = 32;

    private final GraphStore graph;
    private final Edition edition;
    private final boolean knowsHeldOut;
    private final Map<Split, SplitIndex> splits = new ConcurrentHashMap<>();

    /** State from format 1 lacks the validation and test labels that came before, so it has no {@code knowsHeldOut}. */
    public GraphView(GraphStore graph, Edition edition, boolean knowsHeldOut) {
        this.graph = graph;
        this.edition = edition;
        this.knowsHeldOut = knowsHeldOut;
    }

    Edition edition() {
        return edition;
    }

    Answer answer(Question question, ByteReader in) {
        ByteWriter out = new ByteWriter();
        switch (question) {
            case FIND -> find(in, out);
            case COUNT ->
                split(in)
                        .counts(in.flag())
                        .forEach((ofClass, count) -> out.signed(ofClass).unsigned(count));
            case COUNT_BEFORE -> out.unsigned(split(in).countBefore(in.signed(), in.signed()));
            case PICK -> pick(split(in), in, out);
            case EXPAND -> expand(in, out);
            case DESCRIBE -> {
                return describe(graph.perType(type -> in.ints()));
            }
            case NODES -> new Inventory(graph).nodes(in, out);
            case LABELS -> {
                checkHeldOut();
                new Inventory(graph).labels(in, out);
            }
            case DEGREES -> new Inventory(graph).degrees(in, out);
            case SOURCES -> new Inventory(graph).sources(in, out);
            case ENTER, LEAVE -> throw new IllegalArgumentException(question.name());
        }
        return Answer.of(out);
    }

    private void find(ByteReader in, ByteWriter out) {
        Nodes nodes = graph.nodes(graph.schema().target());
        while (in.hasMore()) {
            int slot = nodes.find(in.text());
            out.signed(slot >= 0 && nodes.isPresent(slot) ? slot : -1);
        }
    }

    private static void pick(SplitIndex split, ByteReader in, ByteWriter out) {
        long seed = in.signed();
        while (in.hasMore()) {
            int slot = split.slotAt((int) in.signed(), in.index(), seed);
            out.unsigned(slot).indices(split.classesOf(slot));
        }
    }

    /** Per published direction: for each node how many sources it has, and then the shard and slot of each. */
    private void expand(ByteReader in, ByteWriter out) {
        int fanout = (int) in.signed();
        long seed = Seeds.mix(in.signed(), graph.peers().self());
        long allowed = in.unsigned();
        List<int[]> slots = graph.perType(type -> in.ints());
        Shuffle shuffle = new Shuffle();
        for (Schema.Direction direction : graph.schema().publishedDirections()) {
            Adjacency lists = graph.sources(direction);
            Nodes sources = graph.nodes(direction.from());
            IntArrayList found = new IntArrayList();
            long ofDirection = Seeds.mix(seed, direction.name());
            int[] expanded = slots.get(direction.to());
            for (int node = 0; node < expanded.length; node++) {
                if (node % AT_ONCE == 0) {
                    lists.touch(expanded, node, Math.min(expanded.length, node + AT_ONCE));
                }
                int slot = expanded[node];
                int size = lists.size(slot);
                int wanted = fanout < 0 ? size : Math.min(size, fanout);
                allowed -= wanted;
                if (allowed < 0) {
                    throw new TooLarge("the sample has too many edges; ask for fewer seeds, or a smaller fanout");
                }
                boolean all = wanted == size;
                shuffle.start(all ? 0 : size, ofDirection + HashCommon.murmurHash3((long) slot));
                int head = found.size();
                int count = 0;
                found.add(0);
                // A hidden edge is passed over, which leaves the others their equal chances.
                for (int tried = 0; tried < size && count < wanted; tried++) {
                    int source = lists.get(slot, all ? tried : (int) shuffle.next());
                    if (sources.exists(source)) {
                        long home = sources.home(source);
                        found.add((int) (home >> 32));
                        found.add((int) home);
                        count++;
                    }
                }
                found.set(head, count);
            }
            out.ints(found.elements(), found.size());
        }
    }

    /** The dense features of every node, type after type, and then each one's id. */
    private Answer describe(List<int[]> slots) {
        Answer answer = new Answer();
        ByteWriter ids = new ByteWriter();
        for (int type = 0; type < slots.size(); type++) {
            Nodes nodes = graph.nodes(type);
            int[] ofType = slots.get(type);
            float[] dense = new float[ofType.length == 0 ? 0 : nodes.type().width()];
            for (int first = 0; first < ofType.length; first += AT_ONCE) {
                int end = Math.min(ofType.length, first + AT_ONCE);
                nodes.features(ofType, first, end, dense, row -> answer.put(Packed.unpack(row, dense.length)));
                nodes.writeIds(ofType, first, end, ids);
            }
        }
        answer.put(ids.take());
        return answer;
    }

    private SplitIndex split(ByteReader in) {
        Split split = Split.values()[in.index()];
        if (split != Split.TRAIN) {
            checkHeldOut();
        }
        return splits.computeIfAbsent(split, unused -> new SplitIndex(graph, split));
    }

    private void checkHeldOut() {
        if (!knowsHeldOut) {
            throw new Refusal("the state is from a version that kept no validation or test labels; "
                    + "stop every instance and run dewpoint reset, which reads them again");
        }
    }
}
