package dev.dewpoint.embed;

import dev.dewpoint.graph.Packed;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.math.Affine;
import dev.dewpoint.math.Centroids;
import dev.dewpoint.math.KMeans;
import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the features of one type into {@link Layout#FEATURES} values, by scaling and a random projection. */
final class Projector {
    private final int width;
    private final long seed;
    private final ColumnScale scale;
    private final float[] offset;
    private final float typicalSquaredNorm;

    /** What a row of zeros projects to. A sparse row adds its few differences from that. */
    private final float[] ofZeros = new float[Layout.FEATURES];

    private volatile @Nullable Affine dense;

    private Projector(long seed, ColumnScale scale, float[] offset, float typicalSquaredNorm) {
        this.width = scale.centres().length;
        this.seed = seed;
        this.scale = scale;
        this.offset = offset;
        this.typicalSquaredNorm = typicalSquaredNorm;
        for (int column = 0; column < width; column++) {
            addColumn(column, scale.apply(column, 0), ofZeros);
        }
    }

    static Projector fit(List<float[]> sample, int width, long seed) {
        ColumnScale scale = ColumnScale.fit(sample, width);
        float[] mean = new float[Layout.FEATURES];
        if (sample.isEmpty()) {
            return new Projector(seed, scale, mean, 1);
        }
        float[][] projected = new Projector(seed, scale, mean, 1).project(sample.toArray(new float[0][]));
        float[] offset = KMeans.mean(projected);
        double[] norms = Arrays.stream(projected)
                .mapToDouble(row -> Centroids.squaredDistance(row, offset))
                .sorted()
                .toArray();
        return new Projector(seed, scale, offset, (float) Math.max(1, norms[norms.length / 2]));
    }

    /** The projections of {@link Packed} rows, before {@link #normalise}. */
    float[][] project(float[][] rows) {
        float[][] projected = new float[rows.length][];
        float[][] scaled = new float[Affine.ROWS][];
        int[] waiting = new int[Affine.ROWS];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (Packed.isDense(rows[row], width)) {
                scaled[count] = scaled[count] == null ? new float[width] : scaled[count];
                scale.apply(rows[row], scaled[count]);
                waiting[count++] = row;
            } else {
                projected[row] = projectSparse(rows[row]);
            }
            if (count == Affine.ROWS || (count > 0 && row == rows.length - 1)) {
                Affine map = denseMap();
                float[][] outputs = map.newOutputs();
                map.apply(scaled, 0, count, outputs);
                while (count > 0) {
                    projected[waiting[--count]] = outputs[count];
                }
            }
        }
        return projected;
    }

    /** Gives a typical row the length 1, and any other from 0 to 1.41 in the order of their magnitudes. */
    void normalise(float[] projected, float[] into, float[] scratch) {
        for (int place = 0; place < Layout.FEATURES; place++) {
            projected[place] -= offset[place];
        }
        float squaredNorm = Vectors.squaredNorm(projected, 0, Layout.FEATURES, scratch);
        float factor = (float) Math.sqrt(2 / (squaredNorm + typicalSquaredNorm));
        for (int place = 0; place < Layout.FEATURES; place++) {
            into[place] = projected[place] * factor;
        }
    }

    void write(ByteWriter out) {
        out.floats(scale.centres())
                .floats(scale.factors())
                .floats(offset)
                .unsigned(Float.floatToIntBits(typicalSquaredNorm));
    }

    static Projector read(ByteReader in, long seed) {
        return new Projector(
                seed, new ColumnScale(in.floats(), in.floats()), in.floats(), Float.intBitsToFloat(in.index()));
    }

    private float[] projectSparse(float[] pairs) {
        float[] projected = ofZeros.clone();
        for (int at = 0; at < pairs.length; at += 2) {
            int column = (int) pairs[at];
            addColumn(column, scale.apply(column, pairs[at + 1]) - scale.apply(column, 0), projected);
        }
        return projected;
    }

    private void addColumn(int column, float value, float[] into) {
        if (value != 0) {
            long bits = Seeds.mix(seed, column);
            for (int place = 0; place < Layout.FEATURES; place++) {
                into[place] += value * Layout.sign(bits, place);
            }
        }
    }

    /** Built on first use, as a wide sparse type would never need its 256 bytes a column. */
    private Affine denseMap() {
        Affine map = dense;
        if (map == null) {
            map = new Affine(width, Layout.FEATURES);
            for (int column = 0; column < width; column++) {
                long bits = Seeds.mix(seed, column);
                for (int place = 0; place < Layout.FEATURES; place++) {
                    map.setWeight(column, place, Layout.sign(bits, place));
                }
            }
            dense = map;
        }
        return map;
    }
}
