package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Embeds training nodes by a trained {@link Encoder} (Eq. 7), from metapath means that are taken afresh. */
record EncodedNodes(Graph graph, Layout layout, Encoder encoder) {
    /** Bounds the memory that full-width metapath means take. */
    private static final int NODES_PER_STEP = 2048;

    /** The features part of a sketch for each training node among {@code slots}. All shards must call this. */
    Map<Integer, float[]> of(int[] slots) {
        Nodes nodes = graph.nodes(graph.schema().target());
        int[] training = Arrays.stream(slots)
                .filter(slot -> nodes.isPresent(slot) && nodes.trains(slot))
                .toArray();
        long most = Mail.gather(Phase.METAPATHS, graph.peers(), training.length).stream()
                .mapToLong(count -> count[0])
                .max()
                .orElseThrow();
        Map<Integer, float[]> codes = new HashMap<>();
        for (int first = 0; first < most; first += NODES_PER_STEP) {
            int[] step = Arrays.copyOfRange(
                    training, Math.min(first, training.length), Math.min(first + NODES_PER_STEP, training.length));
            float[][] encoded = encoder.encode(Metapaths.into(new ShardedMetapaths(graph), step).stream()
                    .map(Metapaths.Channel::rows)
                    .toList());
            for (int at = 0; at < step.length; at++) {
                codes.put(step[at], project(encoded[at]));
            }
        }
        return codes;
    }

    private float[] project(float[] encoded) {
        float[] code = new float[Sketch.WIDTH];
        for (int column = 0; column < encoded.length; column++) {
            long bits = Seeds.mix(layout.seed, column);
            for (int place = 0; place < layout.features; place++) {
                code[place] += encoded[column] * Layout.sign(bits, place);
            }
        }
        return code;
    }
}
