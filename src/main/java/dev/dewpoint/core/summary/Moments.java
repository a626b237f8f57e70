package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.function.IntToDoubleFunction;

/**
 * The mean of some rows of features, and the sum of their squared deviations from it, in the {@code columns} where any
 * is not zero. A changed row is always summed afresh from its members, so a deleted outlier can leave no trace.
 *
 * @param columns ascending; empty where {@code means} has every column
 */
public record Moments(int count, int[] columns, double[] means, double[] squares) {

    public float[] packedMeans(int width) {
        return pack(at -> means[at], width);
    }

    public float[] packedDeviations(int width) {
        return pack(at -> Math.sqrt(squares[at] / count), width);
    }

    int column(int at) {
        return columns.length == 0 ? at : columns[at];
    }

    void write(ByteWriter out) {
        out.unsigned(count).indices(columns).doubles(means).doubles(squares);
    }

    static Moments read(ByteReader in) {
        return new Moments(in.index(), in.indices(), in.doubles(), in.doubles());
    }

    private float[] pack(IntToDoubleFunction value, int width) {
        float[] values = new float[means.length];
        for (int at = 0; at < values.length; at++) {
            values[at] = (float) value.applyAsDouble(at);
        }
        return values.length == width ? Packed.of(values, 0, width) : Packed.of(columns, values, width);
    }
}
