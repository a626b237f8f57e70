package dev.dewpoint.embed;

import dev.dewpoint.math.Affine;
import java.util.Arrays;
import dev.dewpoint.io.ByteReader;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.math.Centroids;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import dev.dewpoint.math.KMeans;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.dewpoint.graph.Packed;
import dev.dewpoint.math.Vectors;
import java.util.function.ObjIntConsumer;

/**
 * Turns the features of one type into their part of a sketch, by scaling and a sparse random projection: a
 * column adds to one place, with a random sign, in each block of places.
 */
final class Projector {
    

    private final int width;
private final int places;
    private final long seed;
    private final ColumnScale scale;
    private final float[] offset;
    private final float typicalSquaredNorm;

    /** What a row of zeros projects to. A sparse row adds its few differences from that. */
    private final float[] ofZeros;

    private volatile @Nullable Affine dense;

    private Projector(long seed, ColumnScale scale, float[] offset, float typicalSquaredNorm) {
        this.width = scale.centres().length;
        this.places = offset.length;
this.ofZeros = new float[places];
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

    static Projector fit(List<float[]> sample, int width, int places, long seed) {
        ColumnScale scale = ColumnScale.fit(sample, width);
        Projector uncentred = new Projector(seed, scale, new float[places], 1);
        if (sample.isEmpty()) {
            return uncentred;
        }
        float[][] projected = new float[sample.size()][];
        uncentred.project(sample.toArray(new float[0][]), (values, row) -> projected[row] = Arrays.copyOf(values, places));
        float[] offset = KMeans.mean(projected);
        double[] norms = Arrays.stream(projected).mapToDouble(row -> Centroids.squaredDistance(row, offset)).sorted().toArray();
        return new Projector(seed, scale, offset, (float) Math.max(1, norms[norms.length / 2]));
    }

    /** Lends {@code sink} the projection of each {@link Packed} row, before {@link #normalise}, with its position. */
    void project(float[][] rows, ObjIntConsumer<float[]> sink) {
        float[] ofSparse = new float[places];
        IntArrayList denseRows = new IntArrayList(rows.length);
        for (int row = 0; row < rows.length; row++) {
            if (Packed.isDense(rows[row], width)) {
                denseRows.add(row);
            } else {
                sink.accept(projectSparse(rows[row], ofSparse), row);
            }
        }
        if (denseRows.isEmpty()) {
            return;
        }
        Affine map = denseMap();
        float[][] scaled = new float[Affine.ROWS][width];
        float[][] outputs = map.newOutputs();
        for (int first = 0; first < denseRows.size(); first += Affine.ROWS) {
            int count = Math.min(Affine.ROWS, denseRows.size() - first);
            for (int at = 0; at < count; at++) {
                scale.apply(rows[denseRows.getInt(first + at)], scaled[at]);
            }
            map.apply(scaled, 0, count, outputs);
            for (int at = 0; at < count; at++) {
                sink.accept(outputs[at], denseRows.getInt(first + at));
            }
        }
    }

    /** Adds a typical row with the length 1, and any other with 0 to 1.41, in the order of their magnitudes. */
    void normalise(float[] projected, float[] into) {
        Vectors.addScaled(offset, Layout.KEEP, -1, 0, places, projected);
        float squaredNorm = Vectors.squaredNorm(projected, 0, places);
        float factor = (float) Math.sqrt(2 / (squaredNorm + typicalSquaredNorm));
        Vectors.addScaled(projected, Layout.KEEP, factor, 0, places, into);
    }

    void write(ByteWriter out) {
        out.floats(scale.centres()).floats(scale.factors()).floats(offset).unsigned(Float.floatToIntBits(typicalSquaredNorm));
    }

    static Projector read(ByteReader in, long seed) {
        return new Projector(seed, new ColumnScale(in.floats(), in.floats()), in.floats(), Float.intBitsToFloat(in.index()));
    }

    private float[] projectSparse(float[] pairs, float[] into) {
        System.arraycopy(ofZeros, 0, into, 0, into.length);
        for (int at = 0; at < pairs.length; at += 2) {
            int column = (int) pairs[at];
            addColumn(column, scale.apply(column, pairs[at + 1]) - scale.apply(column, 0), into);
        }
        return into;
    }

    private void addColumn(int column, float value, float[] into) {
        long bits = HashCommon.murmurHash3(seed + column);
        for (int block = 0; block < places; block += Layout.BLOCK, bits >>>= 8) {
            into[block + ((int) bits >> 1 & (Layout.BLOCK - 1))] += value * Layout.sign(bits, 0);
        }
    }

    /** Built on first use, as a wide sparse type would never need its 256 bytes a column. */
    private Affine denseMap() {
        Affine map = dense;
        if (map == null) {
            map = new Affine(width, places);
            for (int column = 0; column < width; column++) {
                float[] weights = new float[places];
                addColumn(column, 1, weights);
                for (int place = 0; place < places; place++) {
                    map.setWeight(column, place, weights[place]);
                }
            }
            dense = map;
        }
        return map;
    }
}
