package dev.dewpoint.core.embed;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Affine;
import dev.dewpoint.base.math.Centroids;
import dev.dewpoint.base.math.KMeans;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.base.math.Vectors;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the features of one type into their part of a sketch, by scaling and a sparse random projection: a
 * column adds to one place, with a random sign, in each block of places.
 */
final class Projector {
    /** Up to this width, dense rows go through a matrix, which is faster and takes 256 bytes a column. */
    private static final int MATRIX_WIDTH = 1 << 15;

    private final int width;
    private final Layout layout;
    private final long seed;
    private final ColumnScale scale;
    private final float[] offset;
    private final float typicalSquaredNorm;

    /** What a row of zeros projects to. A sparse row adds its few differences from that. */
    private final float[] ofZeros = new float[Sketch.WIDTH];

    private volatile @Nullable Affine dense;

    private Projector(Layout layout, long seed, ColumnScale scale, float[] offset, float typicalSquaredNorm) {
        this.width = scale.centres().length;
        this.layout = layout;
        this.seed = seed;
        this.scale = scale;
        this.offset = offset;
        this.typicalSquaredNorm = typicalSquaredNorm;
        for (int column = 0; column < width; column++) {
            if (scale.centres()[column] != 0) {
                addColumn(column, scale.apply(column, 0), ofZeros);
            }
        }
    }

    static Projector fit(List<float[]> sample, int width, Layout layout, long seed) {
        ColumnScale scale = ColumnScale.fit(sample, width);
        Projector uncentred = new Projector(layout, seed, scale, new float[Sketch.WIDTH], 1);
        if (sample.isEmpty()) {
            return uncentred;
        }
        float[][] projected = new float[sample.size()][];
        uncentred.project(sample.size(), sample::get, (values, row) -> projected[row] = values.clone());
        float[] offset = KMeans.mean(projected);
        double[] norms = Arrays.stream(projected)
                .mapToDouble(row -> Centroids.squaredDistance(row, offset))
                .sorted()
                .toArray();
        return new Projector(layout, seed, scale, offset, (float) Math.max(1, norms[norms.length / 2]));
    }

    /** Lends {@code sink} the projection of each {@link Packed} row, before {@link #normalise}, with its position. */
    void project(int count, IntFunction<float[]> rows, ObjIntConsumer<float[]> sink) {
        float[] single = new float[Sketch.WIDTH];
        float[][] scaled = new float[Affine.ROWS][];
        float[][] outputs = new float[Affine.ROWS][Sketch.WIDTH];
        int[] positions = new int[Affine.ROWS];
        int waiting = 0;
        for (int at = 0; at < count; at++) {
            float[] row = rows.apply(at);
            if (!Packed.isDense(row, width)) {
                sink.accept(projectSparse(row, single), at);
            } else if (width > MATRIX_WIDTH) {
                sink.accept(projectWide(row, single), at);
            } else {
                scaled[waiting] = scaled[waiting] == null ? new float[width] : scaled[waiting];
                scale.apply(row, scaled[waiting]);
                positions[waiting++] = at;
            }
            if (waiting == Affine.ROWS || (waiting > 0 && at == count - 1)) {
                denseMap().apply(scaled, 0, waiting, outputs);
                while (waiting > 0) {
                    sink.accept(outputs[--waiting], positions[waiting]);
                }
            }
        }
    }

    /** Adds a typical row with the length 1, and any other with 0 to 1.41, in the order of their magnitudes. */
    void normalise(float[] projected, float[] into, float[] scratch) {
        Vectors.addScaled(offset, layout.featurePart, -1, projected);
        float squaredNorm = Vectors.squaredNorm(projected, layout.featurePart, scratch);
        Vectors.addScaled(
                projected, layout.featurePart, (float) Math.sqrt(2 / (squaredNorm + typicalSquaredNorm)), into);
    }

    void write(ByteWriter out) {
        out.floats(scale.centres())
                .floats(scale.factors())
                .floats(offset)
                .unsigned(Float.floatToIntBits(typicalSquaredNorm));
    }

    static Projector read(ByteReader in, Layout layout, long seed) {
        return new Projector(
                layout, seed, new ColumnScale(in.floats(), in.floats()), in.floats(), Float.intBitsToFloat(in.index()));
    }

    private float[] projectSparse(float[] pairs, float[] into) {
        System.arraycopy(ofZeros, 0, into, 0, into.length);
        for (int at = 0; at < pairs.length; at += 2) {
            int column = (int) pairs[at];
            addColumn(column, scale.apply(column, pairs[at + 1]) - scale.apply(column, 0), into);
        }
        return into;
    }

    private float[] projectWide(float[] row, float[] into) {
        Arrays.fill(into, 0);
        for (int column = 0; column < width; column++) {
            addColumn(column, scale.apply(column, row[column]), into);
        }
        return into;
    }

    private void addColumn(int column, float value, float[] into) {
        long bits = HashCommon.murmurHash3(seed + column);
        for (int block = 0; block < layout.features; block += Layout.BLOCK, bits >>>= 8) {
            into[block + ((int) bits >> 1 & (Layout.BLOCK - 1))] += value * Layout.sign(bits, 0);
        }
    }

    /** Built on first use, as a sparse type never needs it. */
    private Affine denseMap() {
        Affine map = dense;
        if (map == null) {
            map = new Affine(width, Sketch.WIDTH);
            for (int column = 0; column < width; column++) {
                float[] weights = new float[Sketch.WIDTH];
                addColumn(column, 1, weights);
                for (int place = 0; place < Sketch.WIDTH; place++) {
                    map.setWeight(column, place, weights[place]);
                }
            }
            dense = map;
        }
        return map;
    }
}
