package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.math.Vectors;
import java.util.Arrays;
import java.util.List;

/**
 * Puts the columns of one type on a common scale: each is centred on its median, and divided by the median of its
 * deviations other than zero. That ignores outliers, undoes any shift or factor, and leaves sparse columns sparse.
 */
record ColumnScale(float[] centres, float[] factors) {
    private static final float LIMIT = 4;

    static ColumnScale fit(List<float[]> sample, int width) {
        int[] starts = new int[width + 1];
        for (float[] row : sample) {
            for (int entry = 0; entry < Packed.entries(row, width); entry++) {
                starts[Packed.column(row, width, entry) + 1]++;
            }
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] next = starts.clone();
        float[] byColumn = new float[starts[width]];
        for (float[] row : sample) {
            for (int entry = 0; entry < Packed.entries(row, width); entry++) {
                byColumn[next[Packed.column(row, width, entry)]++] = Packed.value(row, width, entry);
            }
        }
        ColumnScale scale = new ColumnScale(new float[width], new float[width]);
        for (int column = 0; column < width; column++) {
            float[] values = Arrays.copyOfRange(byColumn, starts[column], starts[column + 1]);
            scale.fitColumn(
                    column,
                    2 * values.length >= sample.size() ? Arrays.copyOf(values, sample.size()) : values,
                    sample.size());
        }
        return scale;
    }

    float apply(int column, float value) {
        float scaled = (value - centres[column]) * factors[column];
        return scaled > LIMIT ? LIMIT : scaled < -LIMIT ? -LIMIT : scaled;
    }

    void apply(float[] dense, float[] into) {
        for (int column = Vectors.standardise(dense, centres, factors, LIMIT, into); column < dense.length; column++) {
            into[column] = apply(column, dense[column]);
        }
    }

    /** {@code values} lacks the zeros where those are the majority. */
    private void fitColumn(int column, float[] values, int sampleSize) {
        float centre = 0;
        if (values.length == sampleSize && sampleSize > 0) {
            Arrays.sort(values);
            centre = values[sampleSize / 2];
        }
        int deviating = 0;
        for (float value : values) {
            if (value != centre) {
                values[deviating++] = Math.abs(value - centre);
            }
        }
        Arrays.sort(values, 0, deviating);
        centres[column] = centre;
        factors[column] = deviating == 0 ? 1 : (float) Math.max(1e-37, Math.min(1e37, 1.0 / values[deviating / 2]));
    }
}
