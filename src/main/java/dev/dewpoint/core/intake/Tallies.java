package dev.dewpoint.core.intake;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.store.Note;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import java.util.Arrays;

/** Counts the valid and the rejected records of each kind. */
final class Tallies extends Note {
    private static final int TUPLE = 2 * Batch.KINDS.indexOf("row");

    private final long[] counts = new long[2 * Batch.KINDS.size()];

    /** {@code code} is twice the position of a kind, plus 1 for rejections. */
    void count(int code, long records) {
        counts[code] += records;
    }

    /** For a tuple that was counted as valid, on whichever shard. */
    void rejectTuple() {
        count(TUPLE, -1);
        count(TUPLE + 1, 1);
    }

    void add(Figures figures) {
        for (int code = 0; code < counts.length; code++) {
            count(code, Math.round(figures.of(figureOf(code)).getOrDefault(Batch.KINDS.get(code / 2), 0.0)));
        }
    }

    Figures figures() {
        Figures figures = new Figures();
        for (int code = 0; code < counts.length; code++) {
            if (counts[code] != 0) {
                figures.add(figureOf(code), Batch.KINDS.get(code / 2), (double) counts[code]);
            }
        }
        return figures;
    }

    private static Figure figureOf(int code) {
        return code % 2 == 0 ? Figure.EVENTS : Figure.REJECTIONS;
    }

    @Override
    protected void write(ByteWriter out) {
        Arrays.stream(counts).forEach(out::signed);
    }

    @Override
    protected void read(ByteReader in) {
        Arrays.setAll(counts, code -> in.signed());
    }
}
