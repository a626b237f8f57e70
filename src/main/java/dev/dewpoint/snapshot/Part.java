package dev.dewpoint.snapshot;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of a base or of a delta. The parts of one epoch may be applied in any order. */
public sealed interface Part {
    /** {@code mix} replaces the type's {@linkplain Snapshot#mix mix}, unless it is null. */
    record Rows(int type, List<Row> rows, byte @Nullable [] mix) implements Part {
        public static final int PER_PART = 256;

        /** A part is copied several times on its way, so one of very wide rows ends early. */
        private static final int VALUES_PER_PART = 1 << 22;

        /** In as many parts as they need. */
        public static List<Rows> split(int type, List<Row> rows) {
            List<Rows> parts = new ArrayList<>();
            long values = 0;
            for (int from = 0, to = 1; to <= rows.size(); to++) {
                Row row = rows.get(to - 1);
                values += row.means().length + row.deviations().length + row.classShares().length;
                if (to == rows.size() || to - from == PER_PART || values >= VALUES_PER_PART) {
                    parts.add(new Rows(type, rows.subList(from, to), null));
                    from = to;
                    values = 0;
                }
            }
            return parts;
        }
    }

    /** {@code direction} is a position among the schema's published directions. */
    record Edges(int direction, List<Inflow> inflows) implements Part {
        public static final int PER_PART = 1024;
    }

    /** The row of a node that no longer has one is -1. */
    record Members(int type, List<String> ids, int[] rows) implements Part {}
}
