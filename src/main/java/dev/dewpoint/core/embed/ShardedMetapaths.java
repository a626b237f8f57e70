package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.SortedLists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets {@link Metapaths} reach across shards, by asking a mirror's owner. All shards must take part in each call. */
record ShardedMetapaths(GraphStore graph, List<Schema.Direction> directions) implements Metapaths.Graph {
    ShardedMetapaths(GraphStore graph) {
        this(graph, graph.schema().publishedDirections());
    }

    @Override
    public Schema schema() {
        return graph.schema();
    }

    @Override
    public float @Nullable [] features(int type, int node) {
        return graph.nodes(type).present().get(node) ? graph.nodes(type).features(node) : null;
    }

    @Override
    public void forEachSource(int direction, int node, Metapaths.Sources sink) {
        SortedLists lists = graph.sources(directions.get(direction));
        for (int at = lists.start(node), end = at + lists.size(node); at < end; at++) {
            sink.accept(lists.pool()[at], 1);
        }
    }

    @Override
    public List<Metapaths.Channel> gather(int type, int[] slots, Function<int[], List<Metapaths.Channel>> local) {
        record Request(int shard, int position, int slot) {}
        NodeStore nodes = graph.nodes(type);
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
        asked.deliver((sender, in) -> requests.add(new Request(sender, in.index(), nodes.find(in.text()))));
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
        answers.deliver((sender, in) -> {
            int position = in.index();
            gathered.forEach(channel -> channel.rows()[position] = in.floats());
        });
        return gathered;
    }
}
