package dev.dewpoint.base.graph;

import java.util.List;
import java.util.function.IntFunction;

/** The features of the nodes of one type, wherever they are kept. */
public record FeatureRows(int count, IntFunction<float[]> packed, Toucher toucher) {
    public interface Toucher {
        /** Makes {@code rows[from..to)} quick to get next. */
        void touch(int[] rows, int from, int to);
    }

    public FeatureRows(int count, IntFunction<float[]> packed) {
        this(count, packed, (rows, from, to) -> {});
    }

    public static FeatureRows of(List<float[]> rows) {
        return new FeatureRows(rows.size(), rows::get);
    }

    public static FeatureRows featureless(int count) {
        return new FeatureRows(count, row -> Packed.EMPTY);
    }

    /** As a {@link Packed} row. */
    public float[] get(int row) {
        return packed.apply(row);
    }
}
