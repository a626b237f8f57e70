package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.Arrays;
import java.util.function.Consumer;

/** What the members of a row on one shard add up to, on its way to the shard that publishes the row. */
interface Share {
    /** Moments take four times the room of a dense row, so this many members or fewer travel as they are. */
    int FEW = 3;

    Moments moments(MomentSummer summer);

    /** Of the {@code count} {@link Packed} rows that {@code rows} lends to a consumer. */
    static void write(int count, Consumer<Consumer<float[]>> rows, MomentSummer summer, ByteWriter out) {
        if (count > FEW) {
            rows.accept(summer::add);
            write(summer.take(), out);
        } else {
            out.unsigned(count);
            rows.accept(out::floats);
        }
    }

    /** Of more than {@link #FEW}. */
    static void write(Moments moments, ByteWriter out) {
        moments.write(out.unsigned(moments.count()));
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
