package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets {@link Metapaths} reach across shards, by asking a mirror's owner. All shards must take part in each call. */
record ShardedMetapaths(Graph graph, List<Schema.Direction> directions) implements Metapaths.Graph {
    ShardedMetapaths(Graph graph) {
        this(graph, graph.schema().publishedDirections());
    }

    @Override
    public Schema schema() {
        return graph.schema();
    }

    @Override
    public float @Nullable [] features(int type, int node) {
        return graph.nodes(type).isPresent(node) ? graph.nodes(type).features(node) : null;
    }

    @Override
    public void forEachSource(int direction, int node, Metapaths.Sources sink) {
        graph.sources(directions.get(direction))
                .read(node, new IntArrayList())
                .forEach(source -> sink.accept(source, 1));
    }

    @Override
    public List<Metapaths.Channel> gather(int type, int[] slots, Function<int[], List<Metapaths.Channel>> local) {
        record Request(int shard, int position, int slot) {}
        Nodes nodes = graph.nodes(type);
        BitSet held = new BitSet();
        Mail asked = new Mail(graph.peers());
        for (int at = 0; at < slots.length; at++) {
            if (nodes.isMirror(slots[at])) {
                String id = nodes.id(slots[at]);
                asked.to(Peers.ownerOf(id, graph.peers().count())).unsigned(at).text(id);
            } else {
                held.set(slots[at]);
            }
        }
        List<Request> requests = new ArrayList<>();
        asked.deliver(
                Phase.METAPATHS, (sender, in) -> requests.add(new Request(sender, in.index(), nodes.find(in.text()))));
        requests.forEach(request -> held.set(request.slot()));

        int[] computed = Bits.toArray(held);
        List<Metapaths.Channel> channels = local.apply(computed);
        Mail answers = new Mail(graph.peers());
        for (Request request : requests) {
            ByteWriter out = answers.to(request.shard()).unsigned(request.position());
            channels.forEach(channel -> out.floats(channel.rows()[Arrays.binarySearch(computed, request.slot())]));
        }
        List<Metapaths.Channel> gathered = channels.stream()
                .map(channel -> new Metapaths.Channel(
                        channel.path(),
                        channel.width(),
                        Arrays.stream(slots)
                                .mapToObj(slot -> held.get(slot)
                                        ? channel.rows()[Arrays.binarySearch(computed, slot)]
                                        : Packed.EMPTY)
                                .toArray(float[][]::new)))
                .toList();
        answers.deliver(Phase.METAPATHS, (sender, in) -> {
            int position = in.index();
            gathered.forEach(channel -> channel.rows()[position] = in.floats());
        });
        return gathered;
    }
}
