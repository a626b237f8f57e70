package dev.dewpoint.core.summary;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.state.Blobs;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.SlotSet;
import dev.dewpoint.core.state.Space;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sums the features of the rows of one type. A large row's members are summed in groups, whose moments are kept. So a
 * changed node costs its group and not its row, and still nothing is ever subtracted.
 */
final class MemberSums {
    private static final int GROUP = 64;
    /** Moments are kept only where they stand for this many times as many values, which sparse features seldom do. */
    private static final int LEAST_SAVING = 16;

    private final Nodes nodes;
    /** By row, and then for each whole group: its slots, and its moments if they are kept. */
    private final Blobs groups;

    MemberSums(Nodes nodes, Space space) {
        this.nodes = nodes;
        groups = new Blobs(space, true);
    }

    /** Several may sum at once, each on its thread, and are then finished one by one. */
    final class Pass {
        private final SlotSet updated;
        private final boolean keeping;
        private final MomentSummer summer = new MomentSummer(nodes.type().width());
        private final float[] dense = new float[nodes.type().width()];
        private final Map<Integer, byte[]> kept = new HashMap<>();
        private long values;

        /** {@code updated} has every node whose features have changed since its row was last summed. */
        Pass(SlotSet updated, boolean keeping) {
            this.updated = updated;
            this.keeping = keeping;
        }

        /** Writes the row's {@link Share}. */
        void write(int row, IntArrayList members, ByteWriter out) {
            int[] slots = members.elements();
            if (!keeping || members.size() < 2 * GROUP) {
                Share.write(members.size(), sink -> nodes.features(slots, 0, members.size(), dense, sink), summer, out);
                return;
            }
            ByteReader before = new ByteReader(groups.has(row) ? groups.get(row) : new byte[0]);
            ByteWriter after = new ByteWriter();
            List<Moments> parts = new ArrayList<>();
            int first = 0;
            for (; first + GROUP <= members.size(); first += GROUP) {
                Moments known = recall(before, slots, first);
                Moments moments = known == null ? sum(slots, first, first + GROUP) : known;
                boolean keep = known != null || values >= (long) LEAST_SAVING * moments.means().length;
                after.words(slots, first, GROUP).flag(keep);
                if (keep) {
                    moments.write(after);
                }
                parts.add(moments);
            }
            parts.add(sum(slots, first, members.size()));
            kept.put(row, after.take());
            Share.write(summer.merge(parts), out);
        }

        /** Of all the rows that changed, whether or not they were written. */
        void finish(int[] rows, int from, int to) {
            for (int at = from; at < to; at++) {
                groups.set(rows[at], kept.get(rows[at]));
            }
        }

        private @Nullable Moments recall(ByteReader in, int[] slots, int first) {
            if (!in.hasMore()) {
                return null;
            }
            int[] former = new int[GROUP];
            in.words(former, 0, GROUP);
            Moments moments = in.flag() ? Moments.read(in) : null;
            boolean same = Arrays.equals(former, 0, GROUP, slots, first, first + GROUP);
            for (int at = 0; at < GROUP && same; at++) {
                same = !updated.contains(former[at]);
            }
            return same ? moments : null;
        }

        private Moments sum(int[] slots, int from, int to) {
            values = 0;
            nodes.features(slots, from, to, dense, features -> {
                values += features.length;
                summer.add(features);
            });
            return summer.take();
        }
    }
}
