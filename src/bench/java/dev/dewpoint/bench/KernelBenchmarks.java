package dev.dewpoint.bench;

import dev.dewpoint.base.math.Affine;
import dev.dewpoint.base.math.Centroids;
import dev.dewpoint.base.math.Sketch;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The kernels, per row and on one core. ND4J gets the bare products alone, with its inputs already in native memory. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(KernelBenchmarks.ROWS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {
            "--add-modules=jdk.incubator.vector",
            "-XX:CompileCommand=inline,dev.dewpoint.base.math.*::*Lanes",
        })
public class KernelBenchmarks {
    static final int ROWS = 4096;

    private static final int CENTROIDS = 64;
    private static final int FEATURES = 128;

    private final SplittableRandom random = new SplittableRandom(0);
    private final float[][] points = matrix(ROWS, Sketch.WIDTH);
    private final float[][] features = matrix(ROWS, FEATURES);
    private final Centroids centroids = new Centroids(matrix(CENTROIDS, Sketch.WIDTH));
    private final Affine projection = new Affine(FEATURES, Sketch.WIDTH);
    private final int[] sketches = random.ints((long) ROWS * Sketch.WORDS).toArray();
    private final int[] nearest = new int[ROWS];

    /** Two operands and a result. */
    @State(Scope.Thread)
    public static class Native {
        INDArray[] scoring;
        INDArray[] projecting;

        @Setup
        public void allocate() {
            Nd4j.create(1);
            Nd4j.factory().blas().setMaxThreads(1);
            scoring = operands(Sketch.WIDTH, CENTROIDS);
            projecting = operands(FEATURES, Sketch.WIDTH);
        }

        private static INDArray[] operands(int inputs, int outputs) {
            return new INDArray[] {
                Nd4j.rand(DataType.FLOAT, outputs, inputs).dup('f'),
                Nd4j.rand(DataType.FLOAT, inputs, ROWS).dup('f'),
                Nd4j.create(DataType.FLOAT, new long[] {outputs, ROWS}, 'f')
            };
        }
    }

    @Benchmark
    public int[] nearestCentroid() {
        centroids.nearest(points, 0, ROWS, nearest, 0);
        return nearest;
    }

    @Benchmark
    public INDArray nearestCentroidOnNd4j(Native state) {
        return Nd4j.gemm(state.scoring[0], state.scoring[1], state.scoring[2], false, false, 1, 0)
                .argMax(0);
    }

    @Benchmark
    public float[][] project() {
        float[][] outputs = projection.newOutputs();
        for (int first = 0; first < ROWS; first += Affine.ROWS) {
            projection.apply(features, first, ROWS, outputs);
        }
        return outputs;
    }

    @Benchmark
    public INDArray projectOnNd4j(Native state) {
        return Nd4j.gemm(state.projecting[0], state.projecting[1], state.projecting[2], false, false, 1, 0);
    }

    @Benchmark
    public float[] sumSketchesByEights() {
        float[] sum = new float[Sketch.WIDTH];
        for (int first = 0; first < ROWS; first += 8) {
            Sketch.sum(sketches, first, first + 8, sum);
        }
        return sum;
    }

    @Benchmark
    public int[] packSketch() {
        for (int row = 0; row < ROWS; row++) {
            Sketch.pack(points[row], sketches, row);
        }
        return sketches;
    }

    private float[][] matrix(int height, int width) {
        float[][] matrix = new float[height][width];
        for (float[] row : matrix) {
            for (int column = 0; column < width; column++) {
                row[column] = random.nextFloat(-1, 1);
            }
        }
        return matrix;
    }
}
