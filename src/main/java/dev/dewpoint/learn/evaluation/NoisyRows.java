package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.math.Vectors;
import dev.dewpoint.snapshot.Snapshot;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Rows of features with their spread.
 *
 * @param mix gives independent noise the correlation of the columns; empty where that is not known
 */
record NoisyRows(float[][] means, float[][] deviations, float[][] mix) {
    private static final int GRAIN = 64;

    /** The mix that a file's bytes stand for. */
    static float[][] mixOf(float[][] codes) {
        for (float[] line : codes) {
            for (int at = 0; at < line.length; at++) {
                line[at] -= Snapshot.MIX_ZERO;
            }
            Vectors.scale(line, 1 / (float) Math.sqrt(Vectors.dot(line, line)));
        }
        return codes;
    }

    /** One for every row. */
    float[][] draw(SplittableRandom random) {
        return draw(IntStream.range(0, means.length).toArray(), random);
    }

    float[][] draw(int[] rows, SplittableRandom random) {
        long seed = random.nextLong();
        float[][] drawn = new float[rows.length][];
        Parallel.ranges(rows.length, GRAIN, (from, to) -> {
            SplittableRandom own = new SplittableRandom(Seeds.mix(seed, from));
            for (int at = from; at < to; at++) {
                drawn[at] = draw(rows[at], own);
            }
        });
        return drawn;
    }

    private float[] draw(int row, SplittableRandom random) {
        float[] values = means[row].clone();
        float[] noise = new float[mix.length];
        for (int at = 0; at < noise.length; at++) {
            noise[at] = (float) random.nextGaussian();
        }
        for (int column = 0; column < values.length; column++) {
            if (deviations[row][column] != 0) {
                values[column] += deviations[row][column]
                        * (mix.length == 0 ? (float) random.nextGaussian() : Vectors.dot(mix[column], noise));
            }
        }
        return values;
    }
}
