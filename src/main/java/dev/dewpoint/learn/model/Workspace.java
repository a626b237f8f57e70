package dev.dewpoint.learn.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** What the layers of one model share. */
final class Workspace implements AutoCloseable {
    final Blas blas = new Blas();
    final List<Parameter> parameters = new ArrayList<>();
    final SplittableRandom random;

    /** Whether dropout is on. */
    boolean training;

    Workspace(long seed) {
        random = new SplittableRandom(seed);
    }

    Parameter constant(int size, float value) {
        Parameter parameter = new Parameter(size);
        Arrays.fill(parameter.values, value);
        parameters.add(parameter);
        return parameter;
    }

    /** Starts at random, from {@code -limit} to {@code limit}. */
    Parameter uniform(int size, float limit) {
        Parameter parameter = constant(size, 0);

        for (int at = 0; at < parameter.values.length; at++) {
            parameter.values[at] = limit * (2 * random.nextFloat() - 1);
        }
        return parameter;
    }

    @Override
    public void close() {
        blas.close();
    }
}
