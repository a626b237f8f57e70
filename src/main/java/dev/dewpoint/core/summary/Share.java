package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.Arrays;
import java.util.function.IntFunction;

/** What the members of a row on one shard add up to, on its way to the shard that publishes the row. */
interface Share {
    /** Moments take four times the room of a dense row, so this many members or fewer travel as they are. */
    int FEW = 3;

    Moments moments(MomentSummer summer);

    /** Of {@code count} {@link Packed} rows. */
    static void write(int count, IntFunction<float[]> rows, MomentSummer summer, ByteWriter out) {
        out.unsigned(count);
        if (count > FEW) {
            summer.ofRows(count, rows).write(out);
            return;
        }
        for (int at = 0; at < count; at++) {
            out.floats(rows.apply(at));
        }
    }

    static Share read(ByteReader in) {
        int count = in.index();
        if (count > FEW) {
            Moments moments = Moments.read(in);
            return summer -> moments;
        }
        float[][] rows = new float[count][];
        Arrays.setAll(rows, at -> in.floats());
        return summer -> summer.ofRows(count, at -> rows[at]);
    }
}
