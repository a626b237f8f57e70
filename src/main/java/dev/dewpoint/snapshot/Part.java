package dev.dewpoint.snapshot;

import java.util.List;

/** A piece of a base or of a delta. The parts of one epoch may be applied in any order. */
public sealed interface Part {
    record Rows(int type, List<Row> rows) implements Part {
        public static final int PER_PART = 256;
    }

    /** {@code direction} is a position among the schema's published directions. */
    record Edges(int direction, List<Inflow> inflows) implements Part {
        public static final int PER_PART = 1024;
    }

    /** The row of a node that no longer has one is -1. */
    record Members(int type, List<String> ids, int[] rows) implements Part {}
}
