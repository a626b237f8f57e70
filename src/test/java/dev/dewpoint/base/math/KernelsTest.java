package dev.dewpoint.base.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The vectorised kernels against plain loops, at lengths that fit no vector. */
class KernelsTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource({"1,1,1", "7,33,5", "96,64,9", "131,17,4"})
    void findsTheNearestCentroid(int width, int centroidCount, int pointCount) {
        float[][] centroids = matrix(centroidCount, width);
        float[][] points = matrix(pointCount, width);
        int[] nearest = new int[pointCount];
        new Centroids(centroids).nearest(points, 0, pointCount, nearest, 0);
        for (int at = 0; at < pointCount; at++) {
            float[] point = points[at];
            assertThat(nearest[at])
                    .isEqualTo(IntStream.range(0, centroidCount)
                            .boxed()
                            .min(Comparator.comparingDouble(
                                    index -> Centroids.squaredDistance(point, centroids[index])))
                            .orElseThrow());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 257, 40_000})
    void sumsSketches(int count) {
        float[][] values = matrix(count, Sketch.WIDTH);
        int[] table = new int[count * Sketch.WORDS];
        float[] expected = new float[Sketch.WIDTH];
        for (int row = 0; row < count; row++) {
            Sketch.pack(values[row], table, row);
            for (int at = 0; at < Sketch.WIDTH; at++) {
                expected[at] += Math.round(values[row][at] * 127) / 127f;
            }
        }
        float[] sums = new float[Sketch.WIDTH];
        Sketch.sum(table, 0, count, sums);
        assertThat(sums).containsExactly(expected, within(0.05f));
        assertThat(Sketch.squaredDistance(table, 0, table, count - 1))
                .isCloseTo(Centroids.squaredDistance(values[0], values[count - 1]), within(0.3f));
    }

    @Test
    void aMarkSurvivesSummingAndValuesAreClipped() {
        float[] values = new float[Sketch.WIDTH];
        Arrays.fill(values, -3);
        values[Sketch.MARK] = 0;
        int[] table = new int[Sketch.WORDS];
        Sketch.pack(values, table, 0);
        assertThat(Sketch.isMarked(table, 0)).isFalse();
        Sketch.mark(table, 0);
        assertThat(Sketch.isMarked(table, 0)).isTrue();
        Sketch.unpack(table, 0, values);
        assertThat(values[Sketch.WIDTH - 2]).isCloseTo(-1, within(1e-6f));
        assertThat(values[Sketch.MARK]).isPositive();
    }

    @Test
    void kMeansGivesNoMoreCentroidsThanThereAreDistinctPoints() {
        float[][] distinct = matrix(3, Sketch.WIDTH);
        float[][] points =
                IntStream.range(0, 32 * 3).mapToObj(at -> distinct[at % 3]).toArray(float[][]::new);
        float[][] centroids = KMeans.fit(points, new float[0][], 10, 5, 0);
        assertThat(centroids.length).isEqualTo(3);
        for (float[] point : distinct) {
            assertThat(Arrays.stream(centroids)
                            .mapToDouble(centroid -> Centroids.squaredDistance(point, centroid))
                            .min()
                            .orElseThrow())
                    .isLessThan(1e-8);
        }
    }

    @Test
    void sharesSumToTheTotalAndFollowTheSizes() {
        for (int trial = 0; trial < 500; trial++) {
            int[] sizes = random.ints(1 + random.nextInt(30), 0, 1 << random.nextInt(1, 20))
                    .toArray();
            long least = Arrays.stream(sizes).filter(size -> size > 0).count();
            long total = random.nextLong(least, Apportion.sum(sizes) + 1);
            int[] shares = Apportion.bySize(total, sizes);
            assertThat(Apportion.sum(shares)).isEqualTo(total);
            for (int party = 0; party < sizes.length; party++) {
                assertThat(shares[party]).isBetween(Math.min(1, sizes[party]), sizes[party]);
                assertThat(sizes[party] <= sizes[0] || shares[party] >= shares[0])
                        .isTrue();
            }
        }
    }

    @Test
    void smallClassesDoNotStarveALargeOne() {
        int[] sizes = new int[22];
        Arrays.fill(sizes, 1);
        sizes[0] = 1000;
        sizes[1] = 1000;
        assertThat(Apportion.bySize(30, sizes)).startsWith(5, 5, 1);
    }

    private float[][] matrix(int rows, int width) {
        float[][] matrix = new float[rows][width];
        for (float[] row : matrix) {
            for (int column = 0; column < width; column++) {
                row[column] = random.nextFloat(-1, 1);
            }
        }
        return matrix;
    }
}
