package dev.dewpoint.base.math;

import static dev.dewpoint.base.math.Vectors.exactLanes;

import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The map {@code row -> row x weights + bias}, for many rows at once. It is the one dense kernel: it projects features,
 * and scores points against centroids. Every output is summed in the order of its inputs, at any vector length.
 */
public final class Affine {
    /** Rows are multiplied this many at a time, so that each load of weights is used as often. */
    public static final int ROWS = 4;

    private static final VectorSpecies<Float> SPECIES = Vectors.FLOATS;
    private static final int LANES = SPECIES.length();
    private static final int PANEL = 2 * LANES;
    private static final VectorSpecies<Integer> INTS = Vectors.INTS;
    private static final int[] POSITIONS = IntStream.range(0, LANES).toArray();

    private final int inputs;
    private final float[] weights; // [output / PANEL][input][output % PANEL]
    private final float[] bias;

    /** The outputs are padded to whole panels, and those beyond {@code outputs} are infinite. */
    public Affine(int inputs, int outputs) {
        this.inputs = inputs;
        bias = new float[(outputs + PANEL - 1) / PANEL * PANEL];
        weights = new float[inputs * bias.length];
        Arrays.fill(bias, outputs, bias.length, Float.POSITIVE_INFINITY);
    }

    public void setWeight(int input, int output, float value) {
        weights[(output / PANEL * inputs + input) * PANEL + output % PANEL] = value;
    }

    public void setBias(int output, float value) {
        bias[output] = value;
    }

    public float[][] newOutputs() {
        return new float[ROWS][bias.length];
    }

    /** Maps the {@link #ROWS} rows that start at {@code first}, or as many as there are before {@code end}. */
    public void apply(float[][] rows, int first, int end, float[][] outputs) {
        int last = end - 1;
        float[] second = rows[Math.min(first + 1, last)];
        float[] third = rows[Math.min(first + 2, last)];
        float[] fourth = rows[Math.min(first + 3, last)];
        for (int output = 0; output < bias.length; output += PANEL) {
            panelKernel(rows[first], second, third, fourth, output, outputs);
        }
    }

    /** The position of the first of the least values in one row of outputs. */
    public static int leastOf(float[] outputs) {
        return leastKernel(outputs);
    }

    /** In integers, whose minimum is far cheaper than one that must mind NaN. */
    private static int leastKernel(float[] outputs) {
        IntVector least = IntVector.broadcast(INTS, Integer.MAX_VALUE);
        for (int at = 0; at < outputs.length; at += LANES) {
            least = exactLanes(least).min(orderedLanes(outputs, at));
        }
        int value = exactLanes(least).reduceLanes(VectorOperators.MIN);
        IntVector first = IntVector.broadcast(INTS, Integer.MAX_VALUE);
        for (int at = 0; at < outputs.length; at += LANES) {
            // The gap to the least is zero there alone, and any other gap pushes a position out of reach.
            IntVector gap = orderedLanes(outputs, at).lanewise(VectorOperators.XOR, value);
            IntVector away =
                    gap.or(gap.neg()).lanewise(VectorOperators.LSHR, 31).lanewise(VectorOperators.LSHL, 30);
            first = exactLanes(first)
                    .min(IntVector.fromArray(INTS, POSITIONS, 0).add(at).or(away));
        }
        return exactLanes(first).reduceLanes(VectorOperators.MIN);
    }

    /** Integers in the same order as the floats. */
    private static IntVector orderedLanes(float[] values, int at) {
        IntVector bits = FloatVector.fromArray(SPECIES, values, at).reinterpretAsInts();
        return bits.lanewise(
                VectorOperators.XOR, bits.lanewise(VectorOperators.ASHR, 31).and(Integer.MAX_VALUE));
    }

    private void panelKernel(float[] a, float[] b, float[] c, float[] d, int output, float[][] outputs) {
        FloatVector aLow = FloatVector.fromArray(SPECIES, bias, output);
        FloatVector aHigh = FloatVector.fromArray(SPECIES, bias, output + LANES);
        FloatVector bLow = aLow;
        FloatVector bHigh = aHigh;
        FloatVector cLow = aLow;
        FloatVector cHigh = aHigh;
        FloatVector dLow = aLow;
        FloatVector dHigh = aHigh;
        int base = output * inputs;
        for (int input = 0; input < inputs; input++) {
            FloatVector low = FloatVector.fromArray(SPECIES, weights, base + input * PANEL);
            FloatVector high = FloatVector.fromArray(SPECIES, weights, base + input * PANEL + LANES);
            FloatVector factor = FloatVector.broadcast(SPECIES, a[input]);
            aLow = low.fma(factor, exactLanes(aLow));
            aHigh = high.fma(factor, exactLanes(aHigh));
            factor = FloatVector.broadcast(SPECIES, b[input]);
            bLow = low.fma(factor, exactLanes(bLow));
            bHigh = high.fma(factor, exactLanes(bHigh));
            factor = FloatVector.broadcast(SPECIES, c[input]);
            cLow = low.fma(factor, exactLanes(cLow));
            cHigh = high.fma(factor, exactLanes(cHigh));
            factor = FloatVector.broadcast(SPECIES, d[input]);
            dLow = low.fma(factor, exactLanes(dLow));
            dHigh = high.fma(factor, exactLanes(dHigh));
        }
        exactLanes(aLow).intoArray(outputs[0], output);
        exactLanes(aHigh).intoArray(outputs[0], output + LANES);
        exactLanes(bLow).intoArray(outputs[1], output);
        exactLanes(bHigh).intoArray(outputs[1], output + LANES);
        exactLanes(cLow).intoArray(outputs[2], output);
        exactLanes(cHigh).intoArray(outputs[2], output + LANES);
        exactLanes(dLow).intoArray(outputs[3], output);
        exactLanes(dHigh).intoArray(outputs[3], output + LANES);
    }
}
