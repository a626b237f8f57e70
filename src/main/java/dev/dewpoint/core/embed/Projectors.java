package dev.dewpoint.core.embed;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.Graph;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.store.Durable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** The {@link Projector} of each type, the same on every shard. It is fitted anew once half its type has changed. */
final class Projectors extends Durable {
    private static final int SAMPLE_ROWS = 512;

    /** Every shard holds the sample several times over, so one of very wide rows has fewer. */
    private static final int SAMPLE_VALUES = 1 << 22;

    /** A median of fewer would say little. */
    private static final int FEWEST_ROWS = 8;

    private final Graph graph;
    private final Layout layout;
    private final Projector[] projectors;

    /** Per type, how many more nodes may change before the next fit. */
    private final long[] allowance;

    Projectors(Graph graph, Layout layout) {
        this.graph = graph;
        this.layout = layout;
        projectors = new Projector[graph.typeCount()];
        allowance = new long[graph.typeCount()];
        Arrays.setAll(projectors, type -> fit(type, List.of()));
    }

    Projector of(int type) {
        return projectors[type];
    }

    /** Returns the types whose projector was replaced. */
    BitSet refresh(Survey survey) {
        BitSet due = new BitSet();
        Mail mail = new Mail(graph.peers());
        for (int type = 0; type < graph.typeCount(); type++) {
            allowance[type] -= survey.updates()[type];
            if (allowance[type] < 0) {
                allowance[type] = survey.populations()[type] / 2;
                due.set(type);
                changed(type);
                sendSample(type, survey.populations()[type], mail);
            } else if (survey.updates()[type] > 0) {
                // A shard that is loaded must find the same fits due as those that kept their memory.
                ByteWriter patch = patch(type);
                if (patch != null) {
                    patch.unsigned(allowance[type]);
                }
            }
        }
        if (!due.isEmpty()) {
            List<List<float[]>> samples = graph.perType(type -> new ArrayList<>());
            mail.deliver(
                    Phase.PROJECTORS, (sender, in) -> samples.get(in.index()).add(in.floats()));
            int[] dueTypes = Bits.toArray(due);
            Parallel.each(
                    dueTypes.length, at -> projectors[dueTypes[at]] = fit(dueTypes[at], samples.get(dueTypes[at])));
        }
        return due;
    }

    private void sendSample(int type, long population, Mail mail) {
        Nodes nodes = graph.nodes(type);
        int[] slots = Bits.toArray(nodes.present());
        double stride = Math.max(1, (double) population / SAMPLE_ROWS);
        SplittableRandom random = new SplittableRandom(Seeds.mix(layout.seed, type));
        List<float[]> picked = new ArrayList<>();
        for (double from = 0; from < slots.length; from += stride) {
            int pick = (int) (from + random.nextDouble() * stride);
            if (pick < slots.length) {
                picked.add(nodes.features(slots[pick]));
            }
        }
        int shards = graph.peers().count();
        long values = picked.stream().mapToLong(row -> row.length).sum();
        long fitting = (long) picked.size() * SAMPLE_VALUES / Math.max(1, values * shards);
        long kept = Math.min(picked.size(), Math.max(fitting, Math.max(1, FEWEST_ROWS / shards)));
        for (long at = 0; at < kept; at++) {
            mail.toAll().unsigned(type).floats(picked.get((int) (at * picked.size() / kept)));
        }
    }

    private Projector fit(int type, List<float[]> sample) {
        return Projector.fit(sample, graph.schema().type(type).width(), layout, seedOf(type));
    }

    private long seedOf(int type) {
        return Seeds.mix(layout.seed, graph.schema().type(type).name());
    }

    @Override
    protected int keyCount() {
        return projectors.length;
    }

    @Override
    protected long liveBytes() {
        return graph.schema().types().stream()
                .mapToLong(type -> 512 + 8L * type.width())
                .sum();
    }

    @Override
    protected void writeEntry(int type, ByteWriter out) {
        projectors[type].write(out.unsigned(allowance[type]));
    }

    @Override
    protected void readPatch(int type, ByteReader in) {
        allowance[type] = in.unsigned();
    }

    @Override
    protected void readEntry(int type, ByteReader in) {
        allowance[type] = in.unsigned();
        projectors[type] = Projector.read(in, layout, seedOf(type));
    }
}
